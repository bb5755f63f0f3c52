#version 450
#include "plane.glsl"

void main() {
  result = vec4(has(DS_BLENDED) ? textureLod(plane, here(), 0).rgb : TEXEL(plane, here()).rgb, 1);
}
