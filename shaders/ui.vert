#version 450

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 glyph_uv;
layout(location = 2) in vec4 vertex_color;

layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 color;

layout(push_constant) uniform UiConstants { vec2 screen_size; };

void main() {
  uv = glyph_uv;
  color = vertex_color;
  gl_Position = vec4(position / screen_size * 2 - 1, 0, 1);
}
