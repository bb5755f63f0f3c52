#include "io/support/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <random>

#include "core/text.h"

namespace depthscope {
namespace {

std::string last_error() { return std::generic_category().message(errno); }

Path find_name(const Path& folder, const std::vector<std::string>& present,
               std::initializer_list<std::string_view> wanted) {
  for (const std::string_view name : wanted)
    for (const std::string& entry : present)
      if (entry.size() == name.size() && lower_case(entry) == name) return folder / entry;
  return {};
}

bool write_new_file(const Path& path, Bytes bytes) {
  std::FILE* file = std::fopen(path.c_str(), "wbxe");
  if (file == nullptr) return false;
  const bool is_written =
      bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  return std::fclose(file) == 0 && is_written;
}

}  // namespace

// O_NONBLOCK keeps a named pipe from waiting for a writer.
File::File(const Path& path) : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (descriptor_ < 0)
    fail("cannot be read ({}); check the path and its permissions", last_error());
  struct stat status{};
  if (fstat(descriptor_, &status) == 0) size_ = status.st_size;
}

File::~File() { close(descriptor_); }

void File::lock() const { flock(descriptor_, LOCK_EX); }

Buffer File::read(uint64_t offset, uint64_t count) const {
  if (!holds(offset, count)) fail_damaged("it ends before the data that it announces");
  Buffer buffer(count);
  for (uint64_t done = 0; done < count;) {
    const ssize_t got = pread(descriptor_, buffer.data + done, count - done, offset + done);
    if (got == 0) fail_damaged("it has shrunk since it was opened");
    if (got < 0 && errno != EINTR) fail("cannot be read ({}); check the disk", last_error());
    if (got > 0) done += got;
  }
  return buffer;
}

Buffer File::read_up_to(uint64_t offset, uint64_t count) const {
  return read(offset, std::min(count, size_ - std::min(offset, size_)));
}

// The name is random, since jobs on several machines may share the folder.
PendingFile::PendingFile(const Path& path)
    : path_(path),
      temporary_(folder_of(path) / fmt::format(".{}.{:08x}.part", path.filename().string(),
                                               std::random_device()())) {}

PendingFile::~PendingFile() { unlink(temporary_.c_str()); }

bool PendingFile::commit(bool replace) const {
  if (move_into_place(temporary_, path_, replace)) return true;
  if (errno != EEXIST || replace) fail_to_write(last_error());
  return false;
}

void PendingFile::fail_to_write(const std::string& cause) const {
  fail("{}: cannot be written ({}); make room or choose another place", path_.string(), cause);
}

bool move_into_place(const Path& from, const Path& to, bool replace) {
  if (replace) return std::rename(from.c_str(), to.c_str()) == 0;
  if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return true;
  // NFS lacks RENAME_NOREPLACE.
  return errno == EINVAL && link(from.c_str(), to.c_str()) == 0 && unlink(from.c_str()) == 0;
}

bool write_whole_file(const Path& path, Bytes bytes, bool replace) {
  const PendingFile file(path);
  if (!write_new_file(file.temporary(), bytes)) file.fail_to_write(last_error());
  return file.commit(replace);
}

void remove_unfinished_copies(const Path& folder, const std::function<bool(const Path&)>& of_file) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename();
    if (name.starts_with('.') && name.ends_with(".part") &&
        of_file(folder / stem_of(stem_of(std::string_view(name).substr(1)))))
      unlink(entry.path().c_str());
  }
}

Listing::Listing(Path path) : folder(std::move(path)) {
  std::error_code error;
  std::filesystem::directory_iterator entry(folder, error);
  for (; !error && entry != std::filesystem::directory_iterator(); entry.increment(error)) {
    std::string name = entry->path().filename();
    std::error_code ignored;
    if (name[0] != '.') (entry->is_directory(ignored) ? folders : files).push_back(std::move(name));
  }
  if (error)
    fail("{}: cannot be listed ({}); check its permissions", folder.string(), error.message());
  std::sort(files.begin(), files.end());
  std::sort(folders.begin(), folders.end());
}

Path Listing::find_file(std::initializer_list<std::string_view> names) const {
  return find_name(folder, files, names);
}

Path Listing::find_folder(std::initializer_list<std::string_view> names) const {
  return find_name(folder, folders, names);
}

std::string_view file_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view stem_of(std::string_view path) {
  const std::string_view name = file_name_of(path);
  return name.substr(0, name.rfind('.'));
}

std::string extension_of(std::string_view path) {
  return lower_case(file_name_of(path).substr(stem_of(path).size()));
}

std::string without_wildcards(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("*?[]\\").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

Path folder_of(const Path& file) { return file.has_parent_path() ? file.parent_path() : "."; }

bool is_same_file(const Path& a, const Path& b) {
  std::error_code absent;
  return std::filesystem::equivalent(a, b, absent);
}

}  // namespace depthscope
