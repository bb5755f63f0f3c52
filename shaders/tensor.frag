#version 450
#include "plane.glsl"

void main() {
  ivec2 size = textureSize(plane, 0) / ivec2(1, 3);
  ivec2 at = min(ivec2(uv * size), size - 1);
  ivec2 next = ivec2(0, size.y);
  result = vec4(texelFetch(plane, at, 0).r, texelFetch(plane, at + next, 0).r,
                texelFetch(plane, at + 2 * next, 0).r, 1);
}
