#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "io/support/bytes.h"

namespace depthscope {

using Path = std::filesystem::path;

// A file open for reading, from any number of threads. Its errors do not name it: see in_file().
class File {
 public:
  explicit File(const Path& path);
  ~File();
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  [[nodiscard]] uint64_t size() const { return size_; }
  [[nodiscard]] bool holds(uint64_t offset, uint64_t count) const {
    return offset <= size_ && count <= size_ - offset;
  }
  // Throws Error, before allocating, when the file ends first.
  [[nodiscard]] Buffer read(uint64_t offset, uint64_t count) const;
  [[nodiscard]] Buffer read_up_to(uint64_t offset, uint64_t count) const;
  [[nodiscard]] Buffer read_all() const { return read(0, size_); }
  // Waits for any other process that has locked it, and holds them off until it is closed.
  void lock() const;

 private:
  int descriptor_;
  uint64_t size_ = 0;
};

// A hidden place to write a file at, which is cleared unless the file is committed.
class PendingFile {
 public:
  explicit PendingFile(const Path& path);
  ~PendingFile();
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  [[nodiscard]] const Path& temporary() const { return temporary_; }
  // Gives it its name. False when that is taken and `replace` is not set.
  [[nodiscard]] bool commit(bool replace) const;
  [[noreturn]] void fail_to_write(const std::string& cause) const;

 private:
  Path path_, temporary_;
};

// Renames a file. On failure, returns false and leaves the cause in errno.
bool move_into_place(const Path& from, const Path& to, bool replace);
// The file appears whole or not at all. Returns false, having written nothing, when it is already
// there and `replace` is not set.
bool write_whole_file(const Path& path, Bytes bytes, bool replace);
// Removes what write_whole_file() left in `folder` when it was killed, for the files chosen.
void remove_unfinished_copies(const Path& folder, const std::function<bool(const Path&)>& of_file);

// What a folder holds, in order of name, without hidden entries.
struct Listing {
  Path folder;
  std::vector<std::string> files, folders;

  explicit Listing(Path path);
  // The first of these lower-case names that is there, in any letter case; else an empty path.
  [[nodiscard]] Path find_file(std::initializer_list<std::string_view> names) const;
  [[nodiscard]] Path find_folder(std::initializer_list<std::string_view> names) const;
};

// Lower case, with its dot; empty when there is none.
std::string extension_of(std::string_view path);
std::string_view file_name_of(std::string_view path);
std::string_view stem_of(std::string_view path);
// A glob pattern that matches this text alone.
std::string without_wildcards(std::string_view text);
// The folder that holds `file`; "." for a bare name.
Path folder_of(const Path& file);
// Whether both exist and are one file or folder.
bool is_same_file(const Path& a, const Path& b);

}  // namespace depthscope
