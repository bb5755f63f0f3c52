#include "checks/random_frames.h"

#include <cfloat>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>

namespace depthscope {
namespace {

using Random = std::mt19937;

float uniform(Random& random, float low, float high) {
  return low + (high - low) * static_cast<float>(random() >> 8) / (1 << 24);
}

// Like a sine of whole turns. The C library's differs between processors in its last bit.
float wave(float turns) {
  const float part = turns - std::floor(turns) - 0.5F;
  return 16 * part * (std::abs(part) - 0.5F);
}

struct Disc {
  float x, y, radius, depth, speed;  // as shares of the picture, but for depth
  std::array<float, 3> color;
};

template <class T>
void put(std::byte* at, double value) {
  const T sample = static_cast<T>(value);
  std::memcpy(at, &sample, sizeof sample);
}

void put(Sample sample, std::byte* at, double value) {
  switch (sample) {
    case Sample::u8: return put<uint8_t>(at, value);
    case Sample::u16: return put<uint16_t>(at, value);
    case Sample::i32: return put<int32_t>(at, value);
    case Sample::f32: return put<float>(at, value);
    case Sample::f64: return put<double>(at, value);
  }
}

// `value(across, down, channel)` takes positions from 0 to 1.
template <class Fill>
RawImage make_image(const Camera& camera, RawFormat format, const Fill& value) {
  const Size size = camera.size;
  RawView view{nullptr, size, size.width * format.pixel_bytes() + 3, format};
  auto bytes = std::make_shared<std::vector<std::byte>>(view.bytes() + 1, std::byte{0xAB});
  view.data = bytes->data() + 1;
  const int channels = channel_count(format.channels);
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x)
      for (int c = 0; c < channels; ++c)
        put(format.sample,
            bytes->data() + 1 + y * view.pitch + (x * channels + c) * sample_bytes(format.sample),
            value((x + 0.5F) / size.width, (y + 0.5F) / size.height, c));
  return {view, camera, bytes};
}

RawFormat depth_format(Sample sample) {
  if (sample == Sample::u8) return {sample, Channels::grey, 0.0125F, 255};
  if (sample == Sample::u16 || sample == Sample::i32)
    return {sample, Channels::grey, 0.001F, 65535};
  return {sample, Channels::grey, 1, 77};
}

double no_reading(const RawFormat& format, Random& random) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const std::array values{0.0,      format.invalid, -5.0,           std::nan(""),
                          infinity, -infinity,      double{FLT_MAX}};
  const size_t usable = format.sample == Sample::i32 ? 3 : format.sample < Sample::i32 ? 2 : 7;
  return values[random() % usable];
}

Camera depth_camera(Size size) {
  const float focal = 0.9F * static_cast<float>(std::max(size.width, size.height));
  return {size, focal, focal * 1.01F, size.width * 0.49F, size.height * 0.48F};
}

Camera separate_color_camera(const Camera& depth) {
  Camera camera = depth.resized({depth.size.width * 3 / 2 + 1, depth.size.height * 5 / 4 + 2});
  camera.fx *= 1.1F;
  camera.distortion = {0.08F, -0.03F, 0.001F, -0.002F};
  const float sine = 0.02F, cosine = std::sqrt(1 - sine * sine);
  camera.to_rig = {{cosine, 0, sine}, {0, 1, 0}, {-sine, 0, cosine}, {0.05F, 0.004F, -0.002F}};
  return camera;
}

// It turns and moves a little more at each frame.
std::optional<Pose> rig_pose(int index) {
  if (index % 4 == 2) return std::nullopt;
  const float part = static_cast<float>(index % 16 + 1) / 16;
  const float sine = 0.3F * part, cosine = std::sqrt(1 - sine * sine);
  return Pose{{cosine, 0, sine}, {0, 1, 0}, {-sine, 0, cosine}, Vec3{0.4F, -0.1F, 0.6F} * part};
}

}  // namespace

std::vector<Frame> random_frames(const FrameRecipe& recipe) {
  Random random(recipe.seed);
  std::vector<Disc> discs(7);
  for (Disc& disc : discs)
    disc = {uniform(random, 0, 1),
            uniform(random, 0, 1),
            uniform(random, 0.03F, 0.2F),
            uniform(random, 0.5F, 2.4F),
            uniform(random, -0.03F, 0.03F),
            {uniform(random, 0, 1), uniform(random, 0, 1), uniform(random, 0, 1)}};
  Camera camera = depth_camera(recipe.size);
  const Camera color_camera = recipe.is_registered ? camera : separate_color_camera(camera);
  if (!recipe.is_registered) camera.distortion = {-0.1F, 0.02F, 0, 0.001F, 0, 0.05F};
  RawFormat format = depth_format(recipe.depth_sample);
  RawFormat color_format{recipe.color_sample, recipe.channels};
  const auto disc_at = [&](float across, float down) -> const Disc* {
    for (const Disc& disc : discs) {
      const float right = across - disc.x, below = down - disc.y;
      if (right * right + below * below < disc.radius * disc.radius) return &disc;
    }
    return nullptr;
  };
  const auto depth_at = [&](float across, float down, int /*channel*/) -> double {
    const Disc* disc = disc_at(across, down);
    if (random() % 14 == 0 || disc == &discs.front()) return no_reading(format, random);
    const float metres = disc ? disc->depth : std::min(3.0F, 0.5F / std::max(down - 0.48F, 0.01F));
    return (metres + metres * metres * uniform(random, -0.006F, 0.006F)) / format.metres_per_unit;
  };
  const auto color_at = [&](float across, float down, int channel) {
    const Disc* disc = disc_at(across, down);
    const float level = disc ? disc->color[channel % 3] : channel == 1 ? down : across;
    return clamped(level + uniform(random, -0.2F, 0.2F), 0.0F, 1.0F) *
           (color_format.sample == Sample::u8 ? 255.0 : 65535.0);
  };
  const auto mask_at = [&](float across, float down, int /*channel*/) {
    const float height = wave(1.43F * across + discs[1].x * 3.2F) * wave(1.11F * down + 0.25F);
    return clamped(128 + 400 * height + uniform(random, -40, 40), 0.0F, 255.0F);
  };
  // They draw numbers of their own, so the other streams do not depend on them.
  Random field_random(~recipe.seed);
  const auto infrared_at = [&](float across, float down, int /*channel*/) -> double {
    if (field_random() % 50 == 0) return no_reading(format, field_random);
    const Disc* disc = disc_at(across, down);
    const float level = (disc ? disc->color[0] : 0.3F) * uniform(field_random, 0.9F, 1);
    return level * (format.sample == Sample::u8 ? 255.0 : 4000.0);
  };
  const auto confidence_at = [&](float across, float down, int /*channel*/) {
    return disc_at(across, down) ? 2 : field_random() % 3;
  };
  std::vector<Frame> frames;
  for (int index = 0; index < recipe.count; ++index) {
    if (recipe.varies_formats && index >= 2) {
      constexpr std::array samples{Sample::f32, Sample::i32, Sample::f64, Sample::u8};
      constexpr std::array orders{Channels::bgr, Channels::rgba, Channels::grey, Channels::bgra};
      format = depth_format(samples[(index - 2) % 4]);
      color_format = {index % 2 == 0 ? Sample::u16 : Sample::u8, orders[(index - 2) % 4]};
    }
    Frame& frame = frames.emplace_back(Frame{index});
    frame.set("depth", make_image(camera, format, depth_at), index * int64_t{33'333'333});
    frame.set("color", make_image(color_camera, color_format, color_at));
    frame.set("mask", make_image(camera, {}, mask_at));
    frame.set("infrared", make_image(camera, {format.sample}, infrared_at));
    frame.set("confidence", make_image(camera, {}, confidence_at));
    frame.pose = rig_pose(index);
    for (Disc& disc : discs) disc.x += disc.speed;
  }
  return frames;
}

}  // namespace depthscope
