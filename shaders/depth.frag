#version 450
#include "plane.glsl"

void main() {
  float depth = TEXEL(plane, here()).r;
  result = vec4(depth > 0 ? mapped(depth) : hatched(), 1);
}
