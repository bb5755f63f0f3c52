#version 450
#include "plane.glsl"

void main() { result = textureLod(plane, uv, 0); }
