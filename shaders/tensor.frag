#version 450
#include "plane.glsl"

void main() { result = vec4(tensor_at(plane, here()), 1); }
