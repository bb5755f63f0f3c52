#version 450
#include "plane.glsl"

void main() {
  vec2 uv = here();
  float value = TEXEL(plane, uv).r;
  vec2 beside = vec2(TEXEL(plane, uv + vec2(pixel_step.x, 0)).r,
                     TEXEL(plane, uv + vec2(0, pixel_step.y)).r);
  vec3 color = mapped(value);
  if (floor(beside / contour_step) != vec2(floor(value / contour_step))) color *= 0.55;
  if (lessThan(beside, vec2(0)) != bvec2(value < 0)) color = vec3(1);
  result = vec4(has(DS_BRIGHTNESS) ? grey_of(value, range) : color, 1);
}
