#version 450

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 0) out vec4 result;

layout(binding = 0) uniform sampler2D glyphs;

void main() { result = vec4(color.rgb, color.a * textureLod(glyphs, uv, 0).r); }
