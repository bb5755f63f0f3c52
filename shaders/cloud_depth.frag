#version 450
#include "resolve.glsl"

void main() {
  float along = (splatted_point().z - range.x) / (range.y - range.x);
  result = textureLod(colors, vec2(along, 0.5), 0);
}
