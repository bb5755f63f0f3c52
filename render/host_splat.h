#pragma once

#include <array>

#include "core/camera.h"

namespace depthscope::render {

// An affine map as a shader takes it: three rows, each with its translation last.
struct AffineRows {
  explicit AffineRows(const Pose& map) : numbers(matrix_of(map)) {}
  std::array<float, 12> numbers;
};

// One of the depth images that share some keys.
struct LayerTag {
  LayerTag(size_t index, size_t count);
  uint32_t layer, layer_bits;
};

// As in splat.glsl.
struct SplatConstants {
  AffineRows to_screen;
  Vec2 first, last;
  Vec2 spread;
  float stretch;
  float point_size;
  float tear;
  int stride;
  LayerTag tag;
};

// What points.comp does, for a device that is itself the CPU: there the shader's gathers and
// atomics take ten times as long as this. `rays` is null without a lens.
void splat_on_host(const SplatConstants& constants, View<const float> depth, const Vec2* rays,
                   View<uint32_t> keys);

}  // namespace depthscope::render
