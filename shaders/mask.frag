#version 450
#include "plane.glsl"

const vec3 tint = vec3(1, 0.2, 0.7);

void main() {
  vec3 under = textureLod(second, uv, 0).rgb;
  float nearness = under.r > 0 ? 1 - 0.8 * clamp(along_range(under.r), 0, 1) : 0;
  vec3 scene = under_color > 0 ? under : vec3(under_depth > 0 ? nearness : 0);
  result = vec4(mix(scene * 0.55, mix(scene, tint, 0.5), textureLod(plane, uv, 0).r), 1);
}
