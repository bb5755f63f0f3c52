#version 450
// Draws each reading as a square that faces the eye. render/host_splat.cpp is its twin.
#include "splat.glsl"

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, textureSize(depths, 0)))) return;
  vec4 point = corner_at(pixel);
  vec2 ray = ray_at(pixel);
  float scale = point.w / point.z * (has(DS_LENS) ? 1 + stretch * dot(ray, ray) : 1);
  vec2 half_size = clamp(spread * scale, 0.5, DS_LARGEST_HALF_SIZE);
  half_size = max(half_size * point_size, 0.5);
  vec2 first = max(ceil(point.xy - half_size), bounds.xy);
  vec2 last = min(floor(point.xy + half_size), bounds.zw);
  if (!(point.w > 0 && first.x <= last.x && first.y <= last.y)) return;

  for (int y = int(first.y); y <= int(last.y); ++y) {
    for (int x = int(first.x); x <= int(last.x); ++x) keep_nearest(ivec2(x, y), point.z);
  }
}
