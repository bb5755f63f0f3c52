#pragma once

#include <map>

#include "io/image/zip.h"

namespace depthscope {

// NumPy's file of several arrays, which are told apart by name. Errors do not name the file.
class NpzFile {
 public:
  explicit NpzFile(const ByteSource& file);

  // Whether an array's name says "depth", "color", "mask", "infrared", "confidence",
  // "intrinsics" or "depth_scale".
  [[nodiscard]] bool names(std::string_view stream) const { return roles_.contains(stream); }
  // The array so named, else the only one whose name says nothing. Arrays whose names differ only
  // in a number are its frames.
  [[nodiscard]] ImageStack stack(std::string_view stream) const;
  // The same for an array of one number.
  [[nodiscard]] Image number(std::string_view name) const;
  // Of the arrays that stack() gives for none of these streams.
  [[nodiscard]] std::vector<std::string> names_besides(std::span<const std::string> streams) const;

 private:
  using Members = std::vector<size_t>;
  [[nodiscard]] Members members_for(std::string_view stream) const;
  [[nodiscard]] std::string name_of(size_t member) const;

  std::shared_ptr<const ZipFile> zip_;
  std::map<std::string, Members, std::less<>> roles_;
};

}  // namespace depthscope
