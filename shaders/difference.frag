#version 450
#include "plane.glsl"

vec3 values(sampler2D image) {
  if (has(DS_TENSOR)) return tensor_at(image, here());
  vec3 texel = TEXEL(image, here()).rgb;
  return has(DS_COLOR) ? texel : texel.rrr;
}

void main() {
  vec3 after = values(plane), before = values(other), change = after - before;
  // The channel that changed most speaks for the pixel.
  float high = max(change.r, max(change.g, change.b)), low = min(change.r, min(change.g, change.b));
  vec3 color = mapped(high > -low ? high : low);
  if (has(DS_DEPTH)) {
    if (before.r == 0) color = unpackUnorm4x8(gained_color).rgb;
    if (after.r == 0) color = before.r == 0 ? hatched() : unpackUnorm4x8(lost_color).rgb;
  }
  result = vec4(color, 1);
}
