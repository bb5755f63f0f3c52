#version 450
// Draws the two triangles between each four readings. They are about a pixel in size, for which
// this is far faster than a rasteriser that runs on the CPU.
#include "splat.glsl"

// Bounds the work of one thread. Only a view of a handful of readings has larger triangles.
const int largest_area = 30000;

float wedge(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }

void draw_triangle(vec4 a, vec4 b, vec4 c) {
  float nearest = min(a.w, min(b.w, c.w)), farthest = max(a.w, max(b.w, c.w));
  ivec4 box = pixels_within(min(a.xy, min(b.xy, c.xy)) - 1e-3, max(a.xy, max(b.xy, c.xy)) + 1e-3);
  int area = box.z * box.w;
  if (!(farthest - nearest < tear * nearest) || area >= largest_area) return;

  vec2 to_b = b.xy - a.xy, to_c = c.xy - a.xy;
  float per_area = 1 / wedge(to_b, to_c);
  vec3 nearness = 1 / vec3(a.z, b.z, c.z);
  vec2 first = box.xy, last = box.xy + box.zw - 1, at = first;
  for (int left = area; left > 0; --left) {
    float of_b = wedge(at - a.xy, to_c) * per_area, of_c = wedge(to_b, at - a.xy) * per_area;
    vec3 shares = vec3(1 - of_b - of_c, of_b, of_c);
    // Neighbours overlap a little, so that rounding leaves no cracks.
    if (all(greaterThan(shares, vec3(-2e-3)))) keep_nearest(ivec2(at), 1 / dot(shares, nearness));
    at = at.x < last.x ? vec2(at.x + 1, at.y) : vec2(first.x, at.y + 1);
  }
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy) * stride;
  ivec2 next = min(pixel + stride, textureSize(depths, 0) - 1);
  if (any(greaterThanEqual(pixel, next))) return;
  vec4 a = corner_at(pixel), b = corner_at(ivec2(next.x, pixel.y));
  vec4 c = corner_at(next), d = corner_at(ivec2(pixel.x, next.y));
  // Cutting along the flatter diagonal saves one triangle when a corner is torn away.
  bool cuts_from_a = min(a.w, c.w) * max(b.w, d.w) >= min(b.w, d.w) * max(a.w, c.w);
  draw_triangle(a, b, cuts_from_a ? c : d);
  draw_triangle(c, d, cuts_from_a ? a : b);
}
