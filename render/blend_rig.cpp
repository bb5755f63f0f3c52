#include "render/blend_rig.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "core/length.h"

namespace depthscope::render {
namespace {

// With a camera's place and no lens. Its picture just holds that camera's.
Camera eye_at(const Camera& camera, Size size) {
  const Vec2 own{static_cast<float>(camera.size.width), static_cast<float>(camera.size.height)};
  const Vec2 room{static_cast<float>(size.width), static_cast<float>(size.height)};
  const float scale = std::min(room.x / own.x, room.y / own.y);
  return {.size = size,
          .fx = camera.fx * scale,
          .fy = camera.fy * scale,
          .cx = (camera.cx - (own.x - 1) / 2) * scale + (room.x - 1) / 2,
          .cy = (camera.cy - (own.y - 1) / 2) * scale + (room.y - 1) / 2,
          .to_rig = camera.to_rig};
}

}  // namespace

static_assert(offsetof(BlendRig, gains) == DS_BLEND_GAINS_OFFSET);
static_assert(offsetof(BlendRig, score_parts) == DS_BLEND_SCORES_OFFSET);

std::vector<CloudLayer> layers_to_blend(std::span<const CloudLayer> layers, const Camera& eye) {
  std::vector<CloudLayer> chosen;
  for (const CloudLayer& layer : layers)
    if (layer.depth && layer.color) chosen.push_back(layer);
  if (chosen.size() <= DS_BLEND_CAMERAS) return chosen;
  // Turning by a radian counts as a step of a metre.
  const auto remoteness = [&](const CloudLayer& layer) {
    const Pose& pose = layer.depth.camera.to_rig;
    return length(pose.translation - eye.to_rig.translation) +
           length(pose.rotate({0, 0, 1}) - eye.to_rig.rotate({0, 0, 1}));
  };
  std::ranges::sort(chosen, {}, remoteness);
  chosen.resize(DS_BLEND_CAMERAS);
  return chosen;
}

BlendRig::Lens::Lens(const Camera& camera, const Camera& eye)
    : from_eye(camera.to_rig.inverse() * eye.to_rig),
      focal{camera.fx, camera.fy},
      centre{camera.cx, camera.cy},
      distortion(camera.distortion),
      size{static_cast<float>(camera.size.width), static_cast<float>(camera.size.height)},
      ray_limit_squared(camera.ray_limit_squared()) {}

BlendRig::Source::Source(const CloudLayer& layer, const Camera& eye)
    : depth(layer.depth.camera, eye),
      color(layer.color.camera, eye),
      color_place(layer.depth.camera.to_rig.inverse().apply(layer.color.camera.to_rig.translation)),
      brightness(layer.color.brightness.value_or(Range{0, 0})) {}

BlendRig::BlendRig(std::span<const CloudLayer> layers, const PlaneImage& real_picture,
                   const Camera& eye) {
  for (size_t i = 0; i < layers.size(); ++i) sources[i] = {layers[i], eye};
  if (real_picture) real = {{real_picture, real_picture}, eye};
}

std::optional<BlendScore> BlendRig::score(Size size) const {
  constexpr double rounding = 1.0 / (12 * 255 * 255);  // keeps a perfect score finite
  double squared_error = 0, pixels = 0;
  for (const ScorePart& part : score_parts) {
    squared_error += part.squared_error;
    pixels += part.pixels;
  }
  if (pixels == 0) return std::nullopt;
  return BlendScore{-10 * std::log10(std::max(squared_error / pixels, rounding)),
                    pixels / static_cast<double>(size.area())};
}

uint32_t blend_variant(std::span<const CloudLayer> layers, const PlaneImage& real_picture) {
  const auto needs = [](const PlaneImage& plane) {
    return (plane.camera.is_distorted() ? DS_LENS : 0) | (plane.brightness ? DS_BRIGHTNESS : 0);
  };
  uint32_t variant = static_cast<uint32_t>(layers.size()) << DS_COUNT_SHIFT | needs(real_picture);
  for (const CloudLayer& layer : layers) {
    variant |= needs(layer.depth) | needs(layer.color);
    if (layer.depth.camera != layer.color.camera) variant |= DS_APART;
  }
  return variant;
}

bool leave_out(const Stage& stage, size_t camera, std::span<const CloudPart> parts,
               CloudDrawing& cloud) {
  std::vector<CloudPart> others;
  PlaneImage& real = cloud.blending.real;
  for (const CloudPart& part : parts) {
    if (part.camera != camera) {
      others.push_back({part.camera, part.pose, part.layer});
    } else if (const std::optional<Pose> placing = stage.placing(part.pose)) {
      real = part.layer.color;
      real.camera = placed(real.camera, *placing);
    }
  }
  stage.fill(cloud, others, {});
  if (real) cloud.eye = eye_at(real.camera, cloud.area.size);
  return real && cloud.is_blended();
}

}  // namespace depthscope::render
