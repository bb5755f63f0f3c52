#include "io/image/image.h"

#include <algorithm>
#include <array>

#include "io/image/stack.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

template <class T>
void swap_samples(const RawView& from, const NewImage& to, T (*swap)(T)) {
  const size_t count = from.row_bytes() / sizeof(T);
  for (int y = 0; y < from.size.height; ++y) {
    const std::byte* in = from.row(y);
    T* out = to.row<T>(y);
    for (size_t i = 0; i < count; ++i) out[i] = swap(load<T>(in + i * sizeof(T)));
  }
}

}  // namespace

NewImage::NewImage(Size size, Sample sample, Channels channels) {
  pixels = {nullptr, size, 0, {sample, channels}};
  pixels.pitch = pixels.row_bytes();
  const Buffer buffer(pixels.bytes());
  pixels.data = data = buffer.data;
  owner = buffer.owner;
}

Size checked_size(int64_t width, int64_t height) {
  if (width < 1 || height < 1) fail_damaged(fmt::format("its size is {}x{}", width, height));
  if (width > max_image_side || height > max_image_side)
    fail("{}x{} is past the limit of {} pixels a side; scale it down", width, height,
         max_image_side);
  return {static_cast<int>(width), static_cast<int>(height)};
}

Image raw_image(const Blob& blob, const RawLayout& layout) {
  const RawView pixels{blob.bytes.data(),
                       layout.size,
                       layout.pitch > 0 ? layout.pitch : layout.row_bytes(),
                       {layout.sample, layout.channels}};
  if (pixels.pitch < pixels.row_bytes() || pixels.bytes() > blob.bytes.size())
    fail_damaged(fmt::format("{} bytes in rows of {} do not hold {}x{} pixels", blob.bytes.size(),
                             pixels.pitch, layout.size.width, layout.size.height));
  const Image image{pixels, blob.owner};
  return layout.is_big_endian ? with_bytes_swapped(image) : image;
}

Image with_bytes_swapped(const Image& image) {
  const RawView& from = image.pixels;
  if (from.format.sample == Sample::u8) return image;
  NewImage swapped(from.size, from.format.sample, from.format.channels);
  swapped.depth_scale = image.depth_scale;
  if (from.format.sample == Sample::u16)
    swap_samples<uint16_t>(from, swapped, [](uint16_t v) { return __builtin_bswap16(v); });
  else if (from.format.sample == Sample::f64)
    swap_samples<uint64_t>(from, swapped, [](uint64_t v) { return __builtin_bswap64(v); });
  else
    swap_samples<uint32_t>(from, swapped, [](uint32_t v) { return __builtin_bswap32(v); });
  return swapped;
}

double sample_at(const RawView& pixels, int index, int y) {
  const std::byte* at = pixels.row(y) + index * sample_bytes(pixels.format.sample);
  switch (pixels.format.sample) {
    case Sample::u8: return load<uint8_t>(at);
    case Sample::u16: return load<uint16_t>(at);
    case Sample::i32: return load<int32_t>(at);
    case Sample::f32: return load<float>(at);
    case Sample::f64: break;
  }
  return load<double>(at);
}

Image decode_image(const Blob& blob) {
  const std::string_view start = as_text(blob.bytes);
  if (start.starts_with("\x89PNG")) return decode_png(blob.bytes);
  if (start.starts_with("\xFF\xD8")) return decode_jpeg(blob.bytes);
  if (!stack_format_of(blob.bytes).empty()) return open_stack(ByteSource::of(blob)).only();
  if (start.starts_with("v/1\x01")) return decode_exr(blob.bytes);
  if (start.size() > 1 && start[0] == 'P' && contains("2356fF", start.substr(1, 1)))
    return decode_netpbm(blob);
  fail_damaged(start.empty() ? "it is empty"
                             : "it is not PNG, JPEG, TIFF, NPY, NPZ, PGM, PFM or EXR");
}

Image read_image(const Path& path) {
  // A large file is likely to be many frames, which is found out without reading them.
  constexpr uint64_t large = uint64_t{64} << 20;
  const ByteSource file = ByteSource::of(path);
  if (file.size > large && !stack_format_of(file.read(0, 8).bytes).empty())
    return open_stack(file).only();
  return decode_image(file.read(0, file.size));
}

bool has_image_extension(std::string_view path) {
  constexpr std::array known{".png", ".jpg", ".jpeg", ".tif", ".tiff", ".npy",
                             ".npz", ".pgm", ".ppm",  ".pfm", ".exr"};
  return std::ranges::find(known, extension_of(path)) != known.end();
}

}  // namespace depthscope
