#include "io/image/yuv.h"

#include <algorithm>

namespace depthscope {
namespace {

Size chroma_size(Size size, Size pixels_per_chroma) {
  return {divide_up(size.width, pixels_per_chroma.width),
          divide_up(size.height, pixels_per_chroma.height)};
}

size_t bytes_for(int bits) { return bits > 8 ? 2 : 1; }

uint8_t to_level(float value) { return static_cast<uint8_t>(clamped(value + 0.5F, 0.0F, 255.0F)); }

template <class T>
void convert(const std::byte* bytes, const YuvLayout& layout, const NewImage& image) {
  const float red_weight = layout.is_bt709 ? 0.2126F : 0.299F;
  const float blue_weight = layout.is_bt709 ? 0.0722F : 0.114F;
  const float red_gain = 2 * (1 - red_weight), blue_gain = 2 * (1 - blue_weight);
  const float green_weight = 1 - red_weight - blue_weight;
  const float green_from_u = blue_weight * blue_gain / green_weight;
  const float green_from_v = red_weight * red_gain / green_weight;
  const float to_8_bits = 1.0F / (1 << (layout.bits - 8));
  const auto at = [&](const YuvComponent& component, int x, int y) {
    return load<T>(bytes + component.offset + x * component.step + y * component.pitch) * to_8_bits;
  };
  const float black = layout.is_full_range ? 0 : 16;
  const float luma_gain = layout.is_full_range ? 1 : 255.0F / 219;
  const float chroma_gain = layout.is_full_range ? 1 : 255.0F / 224;
  const int shift = layout.pixels_per_chroma.width - 1;
  for (int y = 0; y < layout.size.height; ++y) {
    const int chroma_y = y / layout.pixels_per_chroma.height;
    auto* out = image.row<uint8_t>(y);
    for (int x = 0; x < layout.size.width; ++x, out += 3) {
      const float luma = (at(layout.y, x, y) - black) * luma_gain;
      const float u = (at(layout.u, x >> shift, chroma_y) - 128) * chroma_gain;
      const float v = (at(layout.v, x >> shift, chroma_y) - 128) * chroma_gain;
      out[0] = to_level(luma + red_gain * v);
      out[1] = to_level(luma - green_from_u * u - green_from_v * v);
      out[2] = to_level(luma + blue_gain * u);
    }
  }
}

}  // namespace

YuvLayout planar_layout(Size size, Size pixels_per_chroma, int bits) {
  const size_t step = bytes_for(bits);
  const Size chroma = chroma_size(size, pixels_per_chroma);
  return {size,
          {0, step, size.width * step},
          {size.area() * step, step, chroma.width * step},
          {(size.area() + chroma.area()) * step, step, chroma.width * step},
          pixels_per_chroma,
          bits};
}

YuvLayout nv12_layout(Size size) {
  const size_t width = size.width, pitch = round_up<size_t>(width, 2);
  return {size, {0, 1, width}, {size.area(), 2, pitch}, {size.area() + 1, 2, pitch}};
}

YuvLayout packed_422_layout(Size size, size_t pitch, size_t luma_at) {
  return {size, {luma_at, 2, pitch}, {1 - luma_at, 4, pitch}, {3 - luma_at, 4, pitch}, {2, 1}};
}

size_t yuv_bytes(const YuvLayout& layout) {
  const auto end = [&](const YuvComponent& component, Size size) {
    return component.offset + (size.width - 1) * component.step +
           (size.height - 1) * component.pitch + bytes_for(layout.bits);
  };
  const Size chroma = chroma_size(layout.size, layout.pixels_per_chroma);
  return std::max({end(layout.y, layout.size), end(layout.u, chroma), end(layout.v, chroma)});
}

Image decode_yuv(Bytes bytes, const YuvLayout& layout) {
  if (bytes.size() < yuv_bytes(layout))
    fail_damaged(fmt::format("{} bytes do not hold {}x{} YUV pixels", bytes.size(),
                             layout.size.width, layout.size.height));
  NewImage image(layout.size, Sample::u8, Channels::rgb);
  (layout.bits > 8 ? convert<uint16_t> : convert<uint8_t>)(bytes.data(), layout, image);
  return image;
}

}  // namespace depthscope
