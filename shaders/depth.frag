#version 450
#include "plane.glsl"

void main() {
  float depth = textureLod(plane, here(), 0).r;
  result = vec4(depth > 0 ? mapped(depth) : hatched(), 1);
}
