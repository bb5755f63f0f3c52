#version 450
#include "plane.glsl"

void main() {
  float value = textureLod(plane, uv, 0).r;
  vec2 beside = vec2(textureLod(plane, uv + vec2(neighbour.x, 0), 0).r,
                     textureLod(plane, uv + vec2(0, neighbour.y), 0).r);
  vec3 color = textureLod(second, vec2(along_range(value), 0.5), 0).rgb;
  if (floor(beside / contour_step) != vec2(floor(value / contour_step))) color *= 0.55;
  if (lessThan(beside, vec2(0)) != bvec2(value < 0)) color = vec3(1);
  result = vec4(color, 1);
}
