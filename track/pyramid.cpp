#include "track/pyramid.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/passes/ingest.h"

namespace depthscope::track {
namespace {

constexpr int longest_side = 400, shortest_side = 20;
constexpr float one_surface = 0.92F;  // the least ratio of two readings that are averaged
constexpr float stalest_color_s = 0.1F;

int reduction_of(Size size) { return divide_up(std::max(size.width, size.height), longest_side); }

// Each of its pixels stands for `step` by `step`, and is centred on `centre` within them.
void lay_out(Layer& layer, Camera camera, int step, float centre) {
  camera.size = {camera.size.width / step, camera.size.height / step};
  camera.fx /= step, camera.fy /= step;
  camera.cx = (camera.cx - centre) / step, camera.cy = (camera.cy - centre) / step;
  layer.camera = camera;
  layer.is_distorted = camera.is_distorted();
  layer.pixels.resize(camera.size.area());
}

template <class T>
T sample_at(const std::byte* row, ptrdiff_t index) {
  T sample;
  std::memcpy(&sample, row + index * sizeof(T), sizeof(T));
  return sample;
}

// The mean of those that lie on the nearest one's surface.
float nearest_mean(float a, float b, float c, float d) {
  const float least = one_surface * greater(greater(a, b), greater(c, d));
  const auto share = [least](float value) { return value >= least ? 1.0F : 0.0F; };
  return (a * share(a) + b * share(b) + (c * share(c) + d * share(d))) /
         (share(a) + share(b) + (share(c) + share(d)));
}

void halve_nearness(const float* upper, const float* lower, ptrdiff_t width,
                    float* __restrict out) {
  for (ptrdiff_t x = 0; x < width; ++x)
    out[x] = nearest_mean(upper[2 * x], upper[2 * x + 1], lower[2 * x], lower[2 * x + 1]);
}

template <class T>
void read_nearness(const RawView& raw, int y, float* __restrict out) {
  const T invalid = invalid_sample<T>(raw.format);
  const float unit = raw.format.metres_per_unit;
  const std::byte* row = raw.row(y);
  for (ptrdiff_t x = 0, width = raw.size.width; x < width; ++x) {
    const float depth = ingest_depth(sample_at<T>(row, x), invalid, unit);
    out[x] = depth > 1e-6F ? 1 / depth : 0;
  }
}

auto nearness_reader(Sample sample) {
  switch (sample) {
    case Sample::u8: return read_nearness<uint8_t>;
    case Sample::u16: return read_nearness<uint16_t>;
    case Sample::i32: return read_nearness<int32_t>;
    case Sample::f32: return read_nearness<float>;
    default: return read_nearness<double>;
  }
}

// Takes the two by two pixels in the middle of each block.
void reduce_depth(const RawImage& depth, std::vector<float>& rows, Layer& layer) {
  const int step = reduction_of(depth.camera.size), first = std::max(step - 2, 0) / 2;
  lay_out(layer, depth.camera, step, step == 1 ? 0 : first + 0.5F);
  const auto read = nearness_reader(depth.pixels.format.sample);
  const ptrdiff_t width = layer.camera.size.width, length = depth.camera.size.width;
  rows.resize(2 * length);
  float *upper = rows.data(), *lower = upper + length, *out = layer.pixels.data();
  for (int y = 0; y < layer.camera.size.height; ++y, out += width) {
    read(depth.pixels, y * step + first, step == 1 ? out : upper);
    if (step == 1) continue;
    read(depth.pixels, y * step + first + 1, lower);
    for (ptrdiff_t x = 0; step > 2 && x < width; ++x) {
      std::memmove(upper + 2 * x, upper + x * step + first, 2 * sizeof(float));
      std::memmove(lower + 2 * x, lower + x * step + first, 2 * sizeof(float));
    }
    halve_nearness(upper, lower, width, out);
  }
}

template <class T>
void add_levels(const std::byte* row, ptrdiff_t count, uint16_t* __restrict sums) {
  for (ptrdiff_t i = 0; i < count; ++i) sums[i] += ingest_level(sample_at<T>(row, i));
}

// Takes the mean of each block, so that fine patterns do not alias.
void reduce_color(const RawImage& color, std::vector<uint16_t>& sums, Layer& layer) {
  const int step = reduction_of(color.camera.size);
  lay_out(layer, color.camera, step, (step - 1) / 2.0F);
  const RawView& raw = color.pixels;
  const ptrdiff_t channels = channel_count(raw.format.channels), green = channels == 1 ? 0 : 1;
  const auto add = raw.format.sample == Sample::u8 ? add_levels<uint8_t> : add_levels<uint16_t>;
  const float scale = 0.25F / static_cast<float>(step * step);
  float* out = layer.pixels.data();
  for (int y = 0; y < layer.camera.size.height; ++y) {
    sums.assign(raw.size.width * channels, 0);
    for (int row = 0; row < step; ++row)
      add(raw.row(y * step + row), std::ssize(sums), sums.data());
    const uint16_t* pixel = sums.data();
    for (int x = 0; x < layer.camera.size.width; ++x) {
      int sum = 0;
      for (int column = 0; column < step; ++column, pixel += channels)
        sum += pixel[0] + 2 * pixel[green] + pixel[2 * green];
      *out++ = static_cast<float>(sum) * scale;
    }
  }
}

void halve_brightness(const float* upper, const float* lower, ptrdiff_t width,
                      float* __restrict out) {
  for (ptrdiff_t x = 0; x < width; ++x)
    out[x] = (upper[2 * x] + upper[2 * x + 1] + (lower[2 * x] + lower[2 * x + 1])) * 0.25F;
}

void halve_layers(std::array<Layer, most_levels>& layers, int levels, const auto& halve_row) {
  for (int level = 1; level < levels; ++level) {
    const Layer& from = layers[level - 1];
    Layer& to = layers[level];
    lay_out(to, from.camera, 2, 0.5F);
    const ptrdiff_t width = to.camera.size.width;
    for (int y = 0; y < to.camera.size.height; ++y)
      halve_row(from.at(0, 2 * y), from.at(0, 2 * y + 1), width, to.pixels.data() + y * width);
  }
}

}  // namespace

void Pyramid::build(const Frame& frame) {
  const StreamImage &depth = frame.depth(), *color = frame.find("color");
  const Size size = depth.camera.size;
  const int side = std::min(size.width, size.height) / reduction_of(size);
  for (levels = 0; levels < most_levels && side >> levels >= shortest_side;) ++levels;
  if (levels == 0) return;
  reduce_depth(depth, rows_, nearness[0]);
  halve_layers(nearness, levels, halve_nearness);

  color_delay_s = color == nullptr ? 0 : (1.0 * color->stamp_ns - 1.0 * depth.stamp_ns) * 1e-9;
  has_brightness = color != nullptr && std::abs(color_delay_s) < stalest_color_s;
  if (!has_brightness) return;
  depth_to_color = color->camera.to_rig.inverse() * depth.camera.to_rig;
  reduce_color(*color, sums_, brightness[0]);
  halve_layers(brightness, levels, halve_brightness);
}

}  // namespace depthscope::track
