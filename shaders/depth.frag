#version 450
#include "plane.glsl"

void main() {
  float depth = TEXEL(plane, here()).r;
  vec3 color = depth > 0 ? mapped(depth) : hatched();
  if (has(DS_DROPPED)) {
    float uncut = TEXEL(other, here()).r;
    if (!(depth > 0) && uncut > 0) color = dimmed(mapped(uncut));
  }
  result = vec4(color, 1);
}
