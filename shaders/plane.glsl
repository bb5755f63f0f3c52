// What the shaders that draw one plane share.
#include "cover.glsl"

layout(binding = 0) uniform sampler2D plane;
// What lies under a mask, or what a plane is compared with or was cut from.
layout(binding = 1) uniform sampler2D other;
layout(binding = 3) uniform sampler2D table;

vec2 corner = FLOATS(0).xy;      // of the whole picture, on the canvas
vec2 pixel_step = FLOATS(0).zw;  // one pixel of the canvas, in uv
vec2 range = FLOATS(1).xy;
float contour_step = FLOATS(1).z;
uint missing_color = words[1].w, gained_color = words[2].x, lost_color = words[2].y;

vec2 here() { return (gl_FragCoord.xy - corner) * pixel_step; }

float along_range(float value) { return (value - range.x) / (range.y - range.x); }

vec3 mapped(float value) { return TEXEL(table, vec2(along_range(value), 0.5)).rgb; }

vec3 hatched() {
  bool is_on_line = (int(gl_FragCoord.x + gl_FragCoord.y) & 7) == 0;
  return unpackUnorm4x8(missing_color).rgb + (is_on_line ? 0.22 : 0);
}

vec3 tensor_at(sampler2D tensor, vec2 uv) {
  ivec2 size = textureSize(tensor, 0) / ivec2(1, 3);
  ivec2 at = min(ivec2(uv * size), size - 1), next = ivec2(0, size.y);
  return vec3(texelFetch(tensor, at, 0).r, texelFetch(tensor, at + next, 0).r,
              texelFetch(tensor, at + 2 * next, 0).r);
}
