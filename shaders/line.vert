#version 450
// A line as two triangles, half a pixel wider each side for its soft edge.
#include "line.glsl"

layout(location = 0) out vec2 across_and_nearness;

void main() {
  int corner = gl_VertexIndex - 2 * (gl_VertexIndex / 3);
  vec4 end = corner < 2 ? from : to;
  float across = ((corner & 1) * 2 - 1) * (half_width + 0.5);
  vec2 along = normalize(to.xy - from.xy);
  across_and_nearness = vec2(across, end.z);
  gl_Position = vec4((end.xy + vec2(-along.y, along.x) * across) / viewport * 2 - 1, 0, 1);
}
