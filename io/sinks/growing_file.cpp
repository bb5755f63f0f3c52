#include "io/sinks/growing_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <utility>

#include "io/sinks/output_files.h"

namespace depthscope {

GrowingFile::GrowingFile(const SinkOptions& options, const Inputs& inputs)
    : path_(options.path), replaces_(options.force) {
  if (is_pipe()) {
    if (isatty(STDOUT_FILENO) != 0)
      fail("standard output is a terminal, and the recording is binary; pipe it or name a file");
    if (std::error_code ignored; is_regular_file(Path("/dev/stdout"), ignored))
      inputs.refuse("/dev/stdout");
    descriptor_ = STDOUT_FILENO;
    return;
  }
  partial_ = Path(path_).replace_extension(".partial" + path_.extension().string());
  std::error_code ignored;
  for (const Path& file : {path_, partial_}) {
    inputs.refuse(file);
    if (is_directory(file, ignored)) fail("{}: is a folder; choose another name", file.string());
    if (is_present(file) && !replaces_)
      fail("{}: is already there; give --force to replace it, or choose another name",
           file.string());
  }
  std::filesystem::create_directories(folder_of(path_), ignored);
  if (replaces_) unlink(partial_.c_str());
  descriptor_ = open(partial_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail_to_write();
}

void GrowingFile::release() {
  if (is_pipe() || descriptor_ < 0) return;
  close(std::exchange(descriptor_, -1));
  if (frames_ == 0) unlink(partial_.c_str());
}

void GrowingFile::append(std::initializer_list<std::string_view> parts) {
  if (error_ != 0) fail_to_write();
  for (std::string_view part : parts) {
    while (!part.empty()) {
      const ssize_t written = write(descriptor_, part.data(), part.size());
      if (written < 0 && errno != EINTR) fail_to_write();
      if (written > 0) part.remove_prefix(written);
    }
  }
}

void GrowingFile::complete() {
  if (is_pipe()) return;
  // Else a power cut could leave the final name on a file without its end.
  if (error_ != 0 || fdatasync(descriptor_) != 0 || !move_into_place(partial_, path_, replaces_))
    fail_to_write();
}

void GrowingFile::fail_to_write() {
  if (error_ == 0) error_ = errno;
  const std::string cause = std::generic_category().message(error_);
  if (is_pipe()) fail("standard output cannot be written ({}); check what reads it", cause);
  fail("{}: cannot be written ({}); {}make room or choose another place", path_.string(), cause,
       frames_ > 0 ? fmt::format("the frames so far are in {}; ", partial_.filename().string())
                   : "");
}

}  // namespace depthscope
