#version 450
// Makes one clean surface of all that was splatted. The nearest of several noisy readings is too
// near and too wide, so the cameras are asked again about each pixel.
#include "blend_step.glsl"

layout(binding = 0) uniform usampler2D keys;
layout(binding = 2, r32ui) writeonly uniform uimage2D surface;

vec4 four_from(ivec2 corner) {
  uvec4 found = FOUR_FROM(keys, vec2(corner), vec2(size));
  return mix(uintBitsToFloat(found), vec4(nowhere), equal(found, uvec4(DS_EMPTY_KEY)));
}

float splatted(ivec2 pixel) { return four_from(pixel).x; }

#define LEAST(a, b, c) min(min(a, b), c)
#define MOST(a, b, c) max(max(a, b), c)
#define MIDDLE(a, b, c) max(min(a, b), min(max(a, b), c))

// Across a hole, from the distances at its two ends and the steps to them: a slope where they are
// alike, and otherwise the farther. 0 when it is too wide.
float bridge(vec2 ends, vec2 steps) {
  float far = max(ends.x, ends.y), span = steps.x + steps.y;
  if (far == nowhere || span > widest_hole) return 0;
  bool are_alike = far < min(ends.x, ends.y) * (1 + 2 * tolerance);
  return are_alike ? span / dot(steps.yx, 1 / ends) : far;
}

// What a hole most likely hides is the background.
float behind_hole(ivec2 pixel, bool is_wanted) {
  vec4 ends = vec4(nowhere), steps = vec4(0);
  for (int away = 2; is_wanted && away < widest_hole; away += min(away / 2, 5)) {
    vec4 found = vec4(splatted(pixel - ivec2(away, 0)), splatted(pixel + ivec2(away, 0)),
                      splatted(pixel - ivec2(0, away)), splatted(pixel + ivec2(0, away)));
    bvec4 is_open = equal(ends, vec4(nowhere));
    steps = mix(steps, vec4(away), is_open);
    ends = mix(ends, found, is_open);
    is_wanted = any(equal(ends, vec4(nowhere)));
  }
  float far = max(bridge(ends.xy, steps.xy), bridge(ends.zw, steps.zw));
  return far > 0 ? far : nowhere;
}

// Weighed by each camera's angle: the readings on a point, those past it, and the former's offset.
vec3 votes_of(Lens lens, sampler2D depths, vec3 point) {
  Spot spot = spot_of(lens, point);
  Evidence seen = evidence_at(depths, lens, spot, tolerance);
  return spot.inside * alignment(lens, spot) *
         vec3(seen.on, seen.beyond + seen.missing, seen.offset);
}

void main() {
  ivec2 pixel = own_pixel();
  // The median of nine drops specks and closes pinholes.
  vec4 first = four_from(pixel - 1), last = four_from(pixel);
  vec3 above = vec3(first.xy, splatted(pixel + ivec2(1, -1))), own = vec3(first.zw, last.y);
  vec3 below = vec3(splatted(pixel + ivec2(-1, 1)), last.zw);
  vec3 low = LEAST(above, own, below), middle = MIDDLE(above, own, below);
  vec3 high = MOST(above, own, below);
  float front = MIDDLE(MOST(low.x, low.y, low.z), MIDDLE(middle.x, middle.y, middle.z),
                       LEAST(high.x, high.y, high.z));
  float back = MOST(high.x, high.y, high.z);
  float hidden = behind_hole(pixel, back == nowhere);
  if (back == nowhere) back = hidden;
  if (front == nowhere) front = back;

  vec3 point = ray_at(pixel) * (front == nowhere ? 1 : front), votes = vec3(0);
#define VOTE(i, depths, colors) votes += votes_of(sources[i].depth, depths, point)
  EACH_CAMERA(VOTE)
  bool is_edge = back > front * (1 + 2 * tolerance);
  float coverage = is_edge ? (votes.x + 1e-6) / (votes.x + votes.y + 1e-6) : 1;
  uint key = floatBitsToUint(front + votes.z / (votes.x + 0.01)) & ~coverage_bits;
  key |= uint(round(coverage * coverage_bits));
  if (is_past_edge()) return;
  imageStore(surface, pixel, uvec4(front == nowhere ? DS_EMPTY_KEY : key));
  imageStore(surface, pixel + ivec2(0, size.y), uvec4(floatBitsToUint(back)));
}
