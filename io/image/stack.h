#pragma once

#include "io/image/image.h"

// Files that may hold many images: NPY, NPZ and TIFF. Errors and warnings do not name the file.
namespace depthscope {

// Bytes that are read in parts, from several threads at once.
struct ByteSource {
  uint64_t size = 0;
  // Throws Error for a part that runs past the end.
  std::function<Blob(uint64_t offset, uint64_t count)> read;

  static ByteSource of(const Blob& blob);
  static ByteSource of(const Path& path);
  [[nodiscard]] Blob read_up_to(uint64_t offset, uint64_t count) const;
};

struct ImageStack {
  size_t count = 0;  // of whole images
  std::function<Image(size_t)> read;
  bool is_cut_off = false;
  std::vector<std::string> warnings;

  // Throws Error unless there is exactly one.
  [[nodiscard]] Image only() const;
};

inline constexpr size_t max_stack_images = 1'000'000;

// "npy", "npz" or "tiff" by a file's first bytes; else empty.
std::string_view stack_format_of(Bytes start);
// Of an NPZ file, the array that holds this stream.
ImageStack open_stack(const ByteSource& file, std::string_view stream = "depth");

ImageStack npy_stack(const ByteSource& file);
// An array of one number, as an image of one pixel.
Image npy_number(const ByteSource& file);
ImageStack tiff_stack(const ByteSource& file);

}  // namespace depthscope
