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
  int stride;  // readings from one corner of a triangle to the next
  uint layer, layer_bits;
};

vec2 ray_at(ivec2 pixel) { return has(DS_LENS) ? texelFetch(rays, pixel, 0).xy : vec2(pixel); }

// By their bits, as a driver may take it that no float is NaN.
bool are_finite(vec4 values) {
  return all(lessThan(floatBitsToUint(values) & 0x7FFFFFFFU, uvec4(0x7F800000U)));
}

// (x, y) on the screen, z from the eye, and the reading. That is 0 when there is nothing to draw.
vec4 corner_at(ivec2 pixel) {
  float depth = texelFetch(depths, pixel, 0).r;
  vec3 seen = vec4(ray_at(pixel) * depth, depth, 1) * to_screen;
  vec4 corner = vec4(seen.xy * (1 / seen.z), seen.z, depth);
  // A ray is NaN where the lens has no inverse.
  bool is_seen = are_finite(corner) && seen.z > DS_NEAREST_M && depth <= DS_FARTHEST_M;
  return is_seen ? corner : vec4(0, 0, 1, 0);
}

// The pixels in the view from `low` to `high`: the first, and how many each way. Loops count these
// in integers and under a limit of their own, so that no float can make one run long.
ivec4 pixels_within(vec2 low, vec2 high) {
  ivec2 first = ivec2(clamp(ceil(low), bounds.xy, bounds.zw + 1));
  ivec2 last = ivec2(clamp(floor(high), bounds.xy - 1, bounds.zw));
  return ivec4(first, max(last - first + 1, 0));
}

void keep_nearest(ivec2 pixel, float z) {
  imageAtomicMin(keys, pixel, (floatBitsToUint(z) & ~layer_bits) | layer);
}
