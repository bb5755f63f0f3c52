#include "io/demo/sensor.h"

namespace depthscope::demo {
namespace {

constexpr int tile = 256;
constexpr float baseline_m = 0.04F;
constexpr float smallest_jump_m = 0.2F;  // that makes flying pixels

// A tile that repeats seamlessly: white noise, box-blurred twice each way.
std::vector<float> smooth_noise(uint32_t seed, int radius) {
  std::vector<float> values(size_t{tile} * tile), turned(values.size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = (hash(seed << 16 | i) & 0xFFFF) - 32767.5F;
  for (int round = 0; round < 4; ++round) {
    for (int y = 0; y < tile; ++y) {
      for (int x = 0; x < tile; ++x) {
        float sum = 0;
        for (int k = -radius; k <= radius; ++k) sum += values[y * tile + ((x + k) & (tile - 1))];
        turned[x * tile + y] = sum;
      }
    }
    values.swap(turned);
  }
  double energy = 0;
  for (const float value : values) energy += static_cast<double>(value) * value;
  const auto gain = static_cast<float>(std::sqrt(values.size() / energy));
  for (float& value : values) value *= gain;
  return values;
}

template <class T>
std::vector<T> widened(const std::vector<float>& square, size_t row_length, float gain) {
  std::vector<T> values(row_length * tile);
  for (size_t y = 0; y < tile; ++y)
    for (size_t x = 0; x < row_length; ++x)
      values[y * row_length + x] = static_cast<T>(square[y * tile + x % tile] * gain);
  return values;
}

// Noise, and holes where the surface is hard to read or the match simply fails.
void read_row(const float* __restrict depth, const uint8_t* __restrict dropout,
              const float* __restrict ripple, const float* __restrict patches, int width,
              uint16_t* __restrict out) {
  for (int x = 0; x < width; ++x) {
    const float z = depth[x], noisy = z + noise_at_1_m * z * z * ripple[x];
    const bool is_lost = patches[x] > 3.4F - 0.2F * z - dropout[x] * (4.5F / 255);
    out[x] = static_cast<int>(is_lost ? 0.0F : noisy * 1000 + 0.5F);
  }
}

// Beside a nearer surface, some readings land between the two.
void add_flying(const Picture& picture, int y, const int8_t* grain, const float* ripple,
                uint16_t* out, uint8_t* flying) {
  const int width = picture.size.width;
  const float* row = picture.depth.data() + static_cast<size_t>(y) * width;
  const float *above = y > 0 ? row - width : row,
              *below = y + 1 < picture.size.height ? row + width : row;
  for (int x = 1; x + 1 < width; ++x) {
    const float jump = row[x] - lesser(lesser(row[x - 1], row[x + 1]), lesser(above[x], below[x]));
    if (jump < smallest_jump_m || grain[x] <= 0) continue;
    out[x] = static_cast<uint16_t>(1000 *
                                   (row[x] - jump * clamped(0.5F + 0.2F * ripple[x], 0.2F, 0.8F)));
    if (flying != nullptr) flying[x] = 1;
  }
}

// The second camera stands to the right, so it cannot see what lies just left of a nearer surface.
void add_shadows(const float* depth, const float* ripple, int width, float shadow_px_m,
                 float* seen_at, uint16_t* out) {
  for (int x = 0; x < width; ++x) seen_at[x] = x - shadow_px_m / depth[x];
  float leftmost = INFINITY;
  for (int x = width - 1; x >= 0; --x) {
    if (seen_at[x] > leftmost && seen_at[x] > leftmost + 0.7F * ripple[x]) out[x] = 0;
    leftmost = lesser(leftmost, seen_at[x]);
  }
}

}  // namespace

template <class T>
const T* Sensor::Table<T>::row(int y, uint32_t shift) const {
  return values.data() + (y + (shift >> 8)) % tile * row_length + shift % tile;
}

Sensor::Sensor(const Camera& camera, uint32_t serial) : shadow_px_m_(camera.fx * baseline_m) {
  const size_t row_length = camera.size.width + tile,
               color_row_length = 3 * camera.size.width + tile;
  std::vector<float> ripple = smooth_noise(4 * serial + 1, 1);
  const std::vector<float> swell = smooth_noise(4 * serial + 2, 3);
  for (size_t i = 0; i < ripple.size(); ++i) ripple[i] = 0.8F * ripple[i] + 0.6F * swell[i];
  ripple_ = {row_length, widened<float>(ripple, row_length, 1)};
  patches_ = {row_length, widened<float>(smooth_noise(4 * serial + 3, 2), row_length, 1)};
  grain_ = {color_row_length,
            widened<int8_t>(smooth_noise(4 * serial + 4, 0), color_row_length, 1.5F)};
}

Image Sensor::measure_depth(const Picture& picture, int frame, uint8_t* flying) const {
  const int width = picture.size.width;
  NewImage image(picture.size, Sample::u16, Channels::grey);
  std::vector<float> scratch(width);
  for (int y = 0; y < picture.size.height; ++y) {
    const size_t row = static_cast<size_t>(y) * width;
    const auto shift = [&](int use) { return hash(frame * 8 + use); };
    auto* out = image.row<uint16_t>(y);
    read_row(&picture.depth[row], &picture.dropout[row], ripple_.row(y, shift(0)),
             patches_.row(y, shift(1)), width, out);
    add_shadows(&picture.depth[row], ripple_.row(y, shift(2)), width, shadow_px_m_, scratch.data(),
                out);
    add_flying(picture, y, grain_.row(y, shift(3)), ripple_.row(y, shift(4)), out,
               flying != nullptr ? flying + row : nullptr);
  }
  return image;
}

Image Sensor::measure_color(const Picture& picture, int frame) const {
  const int count = 3 * picture.size.width;
  NewImage image(picture.size, Sample::u8, Channels::rgb);
  for (int y = 0; y < picture.size.height; ++y) {
    const auto* __restrict in =
        reinterpret_cast<const uint8_t*>(picture.color.data()) + static_cast<size_t>(y) * count;
    const int8_t* __restrict grain = grain_.row(y, hash(frame * 8 + 5));
    auto* __restrict out = image.row<uint8_t>(y);
    for (int i = 0; i < count; ++i) out[i] = clamped<uint8_t>(in[i], 3, 252) + grain[i];
  }
  return image;
}

}  // namespace depthscope::demo
