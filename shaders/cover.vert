#version 450
// One triangle that covers the viewport. It hands the push constants on, because Mesa's CPU driver
// reads a flat input in a fraction of the time that it takes over a constant.

layout(push_constant) uniform Constants { uvec4 pushed[8]; };
layout(location = 0) flat out uvec4 words[8];

void main() {
  words = pushed;
  gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1, 0, 1);
}
