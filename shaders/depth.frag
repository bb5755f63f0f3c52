#version 450
#include "plane.glsl"

void main() {
  float depth = textureLod(plane, uv, 0).r;
  vec3 mapped = textureLod(second, vec2(along_range(depth), 0.5), 0).rgb;
  // Holes are black with grey hatching, and no colour map has either.
  bool is_hatched = (int(gl_FragCoord.x + gl_FragCoord.y) & 7) == 0;
  result = vec4(depth > 0 ? mapped : vec3(is_hatched ? 0.24 : 0), 1);
}
