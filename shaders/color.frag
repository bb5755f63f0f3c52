#version 450
#include "plane.glsl"

vec3 color_of(sampler2D image) {
  return has(DS_BLENDED) ? textureLod(image, here(), 0).rgb : TEXEL(image, here()).rgb;
}

void main() {
  vec3 color = color_of(plane);
  if (has(DS_DROPPED)) {
    // The mask may be of another camera, so what it cut is known by having changed.
    vec3 uncut = color_of(other), change = abs(color - uncut);
    color = mix(color, dimmed(uncut), min(1, 24 * (change.r + change.g + change.b)));
  }
  result = vec4(color, 1);
}
