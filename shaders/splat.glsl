// What the shaders share that leave the nearest surface's key in each pixel of the screen.
#include "variant.glsl"

layout(local_size_x = DS_SPLAT_GROUP_WIDTH, local_size_y = DS_SPLAT_GROUP_HEIGHT) in;

layout(binding = 0) uniform sampler2D depths;
layout(binding = 1) uniform sampler2D rays;
layout(binding = 2, r32ui) uniform uimage2D keys;

layout(push_constant) uniform SplatConstants {
  // Rows: to (x * z, y * z, z) on the screen, with pixel centres whole. It starts from the same in
  // the depth image or, with a lens, from the depth camera's frame.
  mat3x4 to_screen;
  vec4 bounds;  // the first and last pixel that may be written
  vec2 spread;  // half a point's size in pixels, where it is as far from both cameras
  float stretch;  // how a lens enlarges it, by the square of its ray
  float point_size;
  float tear;  // the share of its depth that a triangle may span
  uint layer, layer_bits;
};

vec2 ray_at(ivec2 pixel) { return has(DS_LENS) ? texelFetch(rays, pixel, 0).xy : vec2(pixel); }

// (x, y) on the screen, z from the eye, and the reading. That is 0 when there is nothing to draw.
vec4 corner_at(ivec2 pixel) {
  float depth = texelFetch(depths, pixel, 0).r;
  vec3 seen = vec4(ray_at(pixel) * depth, depth, 1) * to_screen;
  // A ray is NaN where the lens has no inverse, which fails this test too.
  return vec4(seen.xy * (1 / seen.z), seen.z, seen.z > DS_NEAREST_M ? depth : 0);
}

void keep_nearest(ivec2 pixel, float z) {
  imageAtomicMin(keys, pixel, (floatBitsToUint(z) & ~layer_bits) | layer);
}
