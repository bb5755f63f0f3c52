#version 450
#include "plane.glsl"

void main() { result = vec4(textureLod(plane, here(), 0).rgb, 1); }
