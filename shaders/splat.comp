#version 450
// Unprojects each depth pixel, and leaves the nearest one's key in every screen pixel it covers.
#include "splat.h"

layout(local_size_x = DS_SPLAT_GROUP_WIDTH, local_size_y = DS_SPLAT_GROUP_HEIGHT) in;

layout(binding = 0) uniform sampler2D depths;
layout(binding = 1) uniform sampler2D rays;
layout(binding = 2, r32ui) uniform uimage2D keys;

layout(push_constant) uniform SplatConstants {
  mat3x4 to_screen;  // rows: from the depth camera to (x * z, y * z, z), pixel centres whole
  vec4 bounds;       // the first and last pixel of the view
  vec2 spread;       // half a splat's size in pixels, where it is as far from both cameras
  float nearest;
  uint layer;
};

const float largest_half_size = 6;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, textureSize(depths, 0)))) return;
  float depth = texelFetch(depths, pixel, 0).r;
  vec3 seen = vec4(texelFetch(rays, pixel, 0).xy * depth, depth, 1) * to_screen;
  // A ray is NaN where the lens has no inverse, which fails this test too.
  if (!(depth > 0 && seen.z > nearest)) return;

  vec2 centre = seen.xy / seen.z;
  vec2 half_size = clamp(spread * (depth / seen.z), 0.5, largest_half_size);
  vec2 first = max(ceil(centre - half_size), bounds.xy);
  vec2 last = min(floor(centre + half_size), bounds.zw);
  if (!(first.x <= last.x && first.y <= last.y)) return;

  uint key = (floatBitsToUint(seen.z) & ~DS_LAYER_BITS) | layer;
  for (int y = int(first.y); y <= int(last.y); ++y) {
    for (int x = int(first.x); x <= int(last.x); ++x) imageAtomicMin(keys, ivec2(x, y), key);
  }
}
