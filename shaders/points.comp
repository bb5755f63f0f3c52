#version 450
// Draws each reading as a square that faces the eye. render/host_splat.cpp is its twin.
#include "splat.glsl"

// Bounds the work of one thread, at that of the largest point.
const int longest_side = 2 * DS_LARGEST_HALF_SIZE * DS_LARGEST_POINT_SIZE + 1;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, textureSize(depths, 0)))) return;
  vec4 point = corner_at(pixel);
  vec2 ray = ray_at(pixel);
  float scale = point.w / point.z * (has(DS_LENS) ? 1 + stretch * dot(ray, ray) : 1);
  vec2 half_size = clamp(spread * scale, 0.5, DS_LARGEST_HALF_SIZE);
  half_size = max(half_size * point_size, 0.5);
  if (!(point.w > 0)) return;

  ivec4 square = pixels_within(point.xy - half_size, point.xy + half_size);
  ivec2 end = square.xy + min(square.zw, longest_side);
  for (int y = square.y; y < end.y; ++y) {
    for (int x = square.x; x < end.x; ++x) keep_nearest(ivec2(x, y), point.z);
  }
}
