#include "io/sinks/encode.h"

#include <cmath>

#include "io/image/field_file.h"
#include "io/image/png_writer.h"

namespace depthscope {
namespace {

std::string npy_header(const PlaneView& plane) {
  const char* type = plane.kind == Kind::color || plane.kind == Kind::mask ? "|u1" : "<f4";
  std::string text =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}, {}{}), }}", type,
                  plane.kind == Kind::tensor ? "3, " : "", plane.size.height, plane.size.width,
                  plane.kind == Kind::color ? ", 4" : "");
  constexpr size_t preamble = 10, alignment = 64;
  text.resize(round_up(preamble + text.size() + 1, alignment) - preamble - 1, ' ');
  text += '\n';
  return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(text.size()) + '\0' + text;
}

void set_alpha(std::byte* packed_rgba, const PlaneView& alpha) {
  for (int y = 0; y < alpha.size.height; ++y)
    for (int x = 0; x < alpha.size.width; ++x, packed_rgba += 4) packed_rgba[3] = alpha.row(y)[x];
}

Image color_pixels(const PlaneView& plane, const PlaneView& alpha) {
  NewImage image(plane.size, Sample::u8, alpha ? Channels::rgba : Channels::rgb);
  const int width = plane.size.width;
  for (int y = 0; y < plane.size.height; ++y) {
    const std::byte* in = plane.row(y);
    auto* out = image.row<std::byte>(y);
    if (alpha) {
      std::memcpy(out, in, plane.row_bytes());
      continue;
    }
    // One store a pixel: the next overwrites its fourth byte.
    for (int x = 0; x < width - 1; ++x) std::memcpy(out + 3 * x, in + 4 * x, 4);
    std::memcpy(out + 3 * (width - 1), in + 4 * (width - 1), 3);
  }
  if (alpha) set_alpha(image.data, alpha);
  return image;
}

Image depth_pixels(const PlaneView& plane, double scale, LostReadings& lost) {
  NewImage image(plane.size, Sample::u16, Channels::grey);
  // The unit as ingest rounds it, so that untouched depth comes out as it went in.
  const double unit = static_cast<float>(scale);
  const int width = plane.size.width;
  int too_near = 0, too_far = 0;
  for (int y = 0; y < plane.size.height; ++y) {
    const float* in = plane.as<const float>().row(y);
    auto* out = image.row<uint16_t>(y);
    // Two loops, since the compiler vectorises each but not their sum.
    for (int x = 0; x < width; ++x)
      out[x] = static_cast<uint16_t>(static_cast<int>(clamped(in[x] / unit + 0.5, 0.0, 65535.0)));
    for (int x = 0; x < width; ++x) {
      const uint16_t is_lost = out[x] == 65535 ? 1 : 0;
      too_near += (out[x] == 0 ? 1 : 0) & (in[x] > 0 ? 1 : 0);
      out[x] += is_lost;  // wraps round to 0
      too_far += is_lost;
    }
  }
  lost.too_near += too_near;
  lost.too_far += too_far;
  return image;
}

std::array<float, 2> range_of(const PlaneView& field) {
  float low = INFINITY, high = -INFINITY;
  for (int y = 0; y < field.size.height; ++y) {
    for (const float value : std::span(field.as<const float>().row(y), field.size.width)) {
      if (!std::isfinite(value)) continue;
      low = lesser(low, value);
      high = greater(high, value);
    }
  }
  return low <= high ? std::array{low, high} : std::array{0.0F, 0.0F};
}

bool holds_only_levels(const PlaneView& field) {
  for (int y = 0; y < field.size.height; ++y)
    for (const float value : std::span(field.as<const float>().row(y), field.size.width))
      if (!(value >= 0 && value <= 65535) || static_cast<int>(value) != value) return false;
  return true;
}

std::string encode_field(const PlaneView& plane, std::array<float, 2> range) {
  NewImage image(plane.size, Sample::u16, Channels::grey);
  const double low = range[0], gain = range[1] > low ? 65535 / (range[1] - low) : 0;
  for (int y = 0; y < plane.size.height; ++y) {
    const float* in = plane.as<const float>().row(y);
    for (int x = 0; x < plane.size.width; ++x)
      image.row<uint16_t>(y)[x] =
          static_cast<uint16_t>(clamped((in[x] - low) * gain + 0.5, 0.0, 65535.0));
  }
  return encode_png(image.pixels, range_comment(range));
}

}  // namespace

std::string encode_plane_npy(const PlaneView& plane, const PlaneView& alpha) {
  std::string file = npy_header(plane);
  const size_t start = file.size();
  file.reserve(start + plane.row_bytes() * plane.rows());
  for (int y = 0; y < plane.rows(); ++y) file += as_text({plane.row(y), plane.row_bytes()});
  if (alpha) set_alpha(reinterpret_cast<std::byte*>(file.data() + start), alpha);
  return file;
}

std::string encode_plane_png(const PlaneView& plane, const PlaneView& alpha, const PngRules& rules,
                             LostReadings& lost) {
  if (plane.kind == Kind::color) return encode_png(color_pixels(plane, alpha).pixels);
  if (plane.kind == Kind::depth)
    return encode_png(depth_pixels(plane, rules.depth_scale, lost).pixels);
  if (plane.kind == Kind::mask) return encode_png({plane.row(0), plane.size, plane.pitch});
  if (!rules.range && rules.keeps_whole_numbers && holds_only_levels(plane))
    return encode_field(plane, whole_number_range);
  return encode_field(plane, rules.range ? *rules.range : range_of(plane));
}

}  // namespace depthscope
