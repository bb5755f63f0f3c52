#pragma once

#include "io/image/stack.h"

namespace depthscope {

// A ZIP file, for use from several threads. Errors do not name it.
class ZipFile : public std::enable_shared_from_this<ZipFile> {
 public:
  explicit ZipFile(ByteSource file);
  ~ZipFile();

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  // A small member is unpacked at once, and checked. A large one is unpacked as it is read.
  [[nodiscard]] ByteSource member(size_t index) const;

 private:
  struct State;
  [[nodiscard]] Blob read(size_t index, uint64_t offset, uint64_t count, bool as_stored) const;

  std::unique_ptr<State> state_;
  std::vector<std::string> names_;
};

}  // namespace depthscope
