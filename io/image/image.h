#pragma once

#include <optional>

#include "core/raw_view.h"
#include "io/support/file.h"

namespace depthscope {

// Decoded pixels, in the host's byte order, that have no camera yet.
struct Image {
  RawView pixels;
  std::shared_ptr<const void> owner;
  std::optional<double> depth_scale;  // where the image itself states its unit
  std::optional<int> white;           // where it states the level of full brightness
};

// An image with tightly packed rows, to be filled.
struct NewImage : Image {
  NewImage(Size size, Sample sample, Channels channels);
  std::byte* data;

  template <class T>
  [[nodiscard]] T* row(int y) const {
    return reinterpret_cast<T*>(data + y * pixels.pitch);
  }
};

// Throws Error for a side outside 1 to max_image_side.
Size checked_size(int64_t width, int64_t height);

// Pixels as they lie in memory or in a dump.
struct RawLayout {
  Size size;
  Sample sample = Sample::u16;
  Channels channels = Channels::grey;
  size_t pitch = 0;  // 0 for rows without padding
  bool is_big_endian = false;

  [[nodiscard]] size_t row_bytes() const {
    return size.width * sample_bytes(sample) * channel_count(channels);
  }
};

// Shares the bytes where it can. Throws Error when there are too few.
Image raw_image(const Blob& blob, const RawLayout& layout);
Image with_bytes_swapped(const Image& image);
// One sample, counted along the row through all channels.
double sample_at(const RawView& pixels, int index, int y);

// PNG, JPEG, TIFF, NPY, NPZ, PGM, PPM, PFM or EXR, told apart by content.
Image decode_image(const Blob& blob);
Image read_image(const Path& path);
bool has_image_extension(std::string_view path);

Image decode_png(Bytes bytes);
// The text chunk named Comment, if it comes before the pixels. Empty for any other kind of file.
std::string png_comment(Bytes bytes);
Image decode_jpeg(Bytes bytes);
Image decode_netpbm(const Blob& blob);
Image decode_exr(Bytes bytes);

}  // namespace depthscope
