#version 450
#include "plane.glsl"

const vec3 tint = vec3(1, 0.2, 0.7);

void main() {
  float inside = TEXEL(plane, here()).r;
  vec3 scene = TEXEL(other, here()).rgb;
  if (has(DS_DEPTH)) scene = vec3(scene.r > 0 ? 1 - 0.8 * clamp(along_range(scene.r), 0, 1) : 0);
  bool has_scene = has(DS_COLOR | DS_DEPTH);
  result = vec4(has_scene ? mix(scene * 0.55, mix(scene, tint, 0.5), inside) : vec3(inside), 1);
}
