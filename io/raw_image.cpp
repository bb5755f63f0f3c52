#include "io/raw_image.h"

#include <array>
#include <bit>
#include <cmath>
#include "core/text.h"

namespace depthscope {
namespace {

bool is_float(Sample sample) { return sample == Sample::f32 || sample == Sample::f64; }

// Renderers often write depth three times over, as a grey colour picture.
Image single_channel(const Image& image) {
  const RawView& from = image.pixels;
  const size_t bytes = sample_bytes(from.format.sample);
  NewImage grey(from.size, from.format.sample, Channels::grey);
  grey.depth_scale = image.depth_scale;
  for (int y = 0; y < from.size.height; ++y) {
    for (int x = 0; x < from.size.width; ++x) {
      const std::byte* pixel = from.row(y) + x * from.format.pixel_bytes();
      if (std::memcmp(pixel, pixel + bytes, 2 * bytes) != 0)
        fail(
            "is a colour picture, and false colour holds no distances; use the camera's 16-bit or "
            "float depth");
      std::memcpy(grey.row<std::byte>(y) + x * bytes, pixel, bytes);
    }
  }
  return grey;
}

// A new image of `convert(x, y)`.
template <class T, class Convert>
Image map_pixels(Size size, Sample sample, const Convert& convert) {
  NewImage image(size, sample, Channels::grey);
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x) image.row<T>(y)[x] = convert(x, y);
  return image;
}

uint16_t u16_at(const RawView& pixels, int x, int y) {
  return load<uint16_t>(pixels.row(y) + x * sizeof(uint16_t));
}

Image without_rotation(const RawView& stored) {
  if (stored.format.sample != Sample::u16)
    fail("is not 16-bit, as the encoding 'sunrgbd' needs; choose another encoding");
  return map_pixels<uint16_t>(stored.size, Sample::u16,
                              [&](int x, int y) { return std::rotr(u16_at(stored, x, y), 3); });
}

Image linear_metres(const RawView& stored, const Camera& camera, const DepthRules& rules,
                    double scale, double invalid) {
  if (rules.encoding == DepthEncoding::disparity && rules.baseline_m <= 0)
    fail("disparity needs the stereo baseline; give `baseline` in a source description");
  return map_pixels<float>(stored.size, Sample::f32, [&](int x, int y) {
    const double raw = sample_at(stored, x, y), value = raw * scale;
    if (raw == invalid || !(value > 0)) return 0.0F;
    if (rules.encoding == DepthEncoding::inverse) return static_cast<float>(1 / value);
    if (rules.encoding == DepthEncoding::disparity)
      return static_cast<float>(camera.fx * rules.baseline_m / value);
    const Vec2 ray = camera.ray({static_cast<float>(x), static_cast<float>(y)});
    return static_cast<float>(value / std::sqrt(1.0 + ray.x * ray.x + ray.y * ray.y));
  });
}

Image at_full_range(const Image& image) {
  const RawView& from = image.pixels;
  NewImage scaled(from.size, Sample::u8, from.format.channels);
  const int samples = from.size.width * channel_count(from.format.channels);
  for (int y = 0; y < from.size.height; ++y)
    for (int i = 0; i < samples; ++i)
      scaled.row<uint8_t>(y)[i] =
          std::lround(std::min(sample_at(from, i, y) / *image.white, 1.0) * 255);
  return scaled;
}

}  // namespace

std::span<const std::string> depth_encoding_names() {
  static const std::string names[] = {"z", "ray", "disparity", "inverse", "sunrgbd"};
  return names;
}

double DepthRules::scale_of(const Image& image) const {
  const bool is_linear = encoding != DepthEncoding::disparity && encoding != DepthEncoding::inverse;
  const double assumed = is_linear && !is_float(image.pixels.format.sample) ? integer_scale : 1;
  return scale.value_or(image.depth_scale.value_or(assumed));
}

RawImage as_depth(Image image, const Camera& camera, const DepthRules& rules) {
  if (image.pixels.format.channels != Channels::grey) image = single_channel(image);
  const Sample sample = image.pixels.format.sample;
  if (sample == Sample::u8 && !rules.scale && !image.depth_scale)
    fail(
        "is 8-bit, which is seldom metric depth; use the camera's 16-bit or float depth, or give "
        "--depth-scale if each level is a known distance");
  const double scale = rules.scale_of(image);
  const Camera sized = camera.resized(image.pixels.size);
  if (rules.swap_bytes) image = with_bytes_swapped(image);
  if (rules.encoding == DepthEncoding::sunrgbd) image = without_rotation(image.pixels);

  const bool is_z = rules.encoding == DepthEncoding::z || rules.encoding == DepthEncoding::sunrgbd;
  const bool is_linear = is_z || rules.encoding == DepthEncoding::ray;
  const double invalid = rules.invalid.value_or(sample == Sample::u16 && is_linear ? 65535 : 0);
  if (is_z) {
    image.pixels.format.metres_per_unit = static_cast<float>(scale);
    image.pixels.format.invalid = invalid;
  } else {
    image = linear_metres(image.pixels, sized, rules, scale, invalid);
  }
  return {image.pixels, sized, image.owner};
}

RawImage as_color(const Image& image, const Camera& camera) {
  if (sample_bytes(image.pixels.format.sample) > 2)
    fail("is not 8-bit or 16-bit, as colour must be; convert it");
  if (image.white) return as_color(at_full_range(image), camera);
  return {image.pixels, camera.resized(image.pixels.size), image.owner};
}

RawImage as_mask(const Image& image, const Camera& camera) {
  const RawView& from = image.pixels;
  if (sample_bytes(from.format.sample) > 2)
    fail("is not 8-bit or 16-bit, as a mask must be; convert it");
  if (image.white) return as_mask(at_full_range(image), camera);
  if (from.format.pixel_bytes() == 1) return as_color(image, camera);
  const int channels = channel_count(from.format.channels);
  const auto brightest = [&](int x, int y) {
    double level = 0;
    for (int c = 0; c < std::min(channels, 3); ++c)
      level = std::max(level, sample_at(from, x * channels + c, y));
    // What is not 0 stays so, or a mask of 0 and 255 in 16 bits would draw no warning.
    if (from.format.sample == Sample::u16 && level > 0) level = std::max(1.0, level / 257);
    return static_cast<uint8_t>(level);
  };
  return as_color(map_pixels<uint8_t>(from.size, Sample::u8, brightest), camera);
}

RawImage as_field(const Image& image, const Camera& camera) {
  const RawView& from = image.pixels;
  if (from.format.channels == Channels::grey) return {from, camera.resized(from.size), image.owner};
  // Some tools save grey in three equal channels.
  const int channels = channel_count(from.format.channels);
  const auto green = [&](int x, int y) {
    return static_cast<float>(sample_at(from, x * channels + 1, y));
  };
  return as_field(map_pixels<float>(from.size, Sample::f32, green), camera);
}

Camera assumed_camera(Size size) {
  const double focal = 525.0 / 640 * std::max(size.width, size.height);
  return pinhole_camera(size, focal, focal, (size.width - 1) / 2.0, (size.height - 1) / 2.0);
}

Camera pinhole_camera(Size size, double fx, double fy, double cx, double cy) {
  constexpr double limit = 1e9;
  if (!(fx > 1 / limit && fx < limit && std::abs(fy) > 1 / limit && std::abs(fy) < limit &&
        std::abs(cx) < limit && std::abs(cy) < limit))
    fail("fx {}, fy {}, cx {}, cy {} is not a camera; fx must be positive, and fy not 0", fx, fy,
         cx, cy);
  return {size, static_cast<float>(fx), static_cast<float>(fy), static_cast<float>(cx),
          static_cast<float>(cy)};
}

Vec3 vec3_from(const double* values, size_t step) {
  return {static_cast<float>(values[0]), static_cast<float>(values[step]),
          static_cast<float>(values[2 * step])};
}

bool is_opencv_lens(std::string_view model) {
  const std::string name = lower_case(model);
  return name.empty() || name == "plumb_bob" || name == "rational_polynomial" || name == "radtan" ||
         name.ends_with("conrady");
}

Distortion distortion_from(std::span<const double> coefficients) {
  std::array<float, 8> k{};
  for (size_t i = 0; i < std::min(k.size(), coefficients.size()); ++i) {
    k[i] = static_cast<float>(coefficients[i]);
    if (!std::isfinite(k[i])) fail_damaged("a distortion coefficient is not a number");
  }
  return {k[0], k[1], k[2], k[3], k[4], k[5], k[6], k[7]};
}

std::optional<std::string> scrambling_warning(const RawView& depth) {
  if (depth.format.sample != Sample::u16) return std::nullopt;
  // Neighbours on a surface differ in their low bits. Scrambling moves those bits up.
  size_t steps = 0, bits = 0, bits_if_swapped = 0, multiples_of_8 = 0;
  for (int y = 0; y < depth.size.height; y += 1 + depth.size.height / 128) {
    for (int x = 1; x < depth.size.width; ++x) {
      const uint16_t a = u16_at(depth, x - 1, y), b = u16_at(depth, x, y);
      if (a == b || a == 0 || b == 0 || a == 65535 || b == 65535) continue;
      ++steps;
      bits += std::bit_width<unsigned>(std::abs(a - b));
      bits_if_swapped += std::bit_width<unsigned>(std::abs(std::rotr(a, 8) - std::rotr(b, 8)));
      multiples_of_8 += (a - b) % 8 == 0 ? 1 : 0;
    }
  }
  if (steps < 200) return std::nullopt;
  if (bits_if_swapped * 10 < bits * 7)
    return "the depth looks scrambled, as if its bytes were swapped; try --swap-bytes";
  // A unit near 1/8 mm already undoes the rotation.
  if (multiples_of_8 * 100 > steps * 98 && depth.format.metres_per_unit > 0.00015F)
    return "the depth looks scrambled, as if its bits were rotated by 3; try --depth-encoding "
           "sunrgbd";
  return std::nullopt;
}

}  // namespace depthscope
