// How a camera forms its picture.
#include "variant.glsl"

const float nowhere = 1e30;

float distance_of(uint key) { return key == DS_EMPTY_KEY ? nowhere : uintBitsToFloat(key); }

// As Distortion::apply, with its eight numbers in their order.
vec2 distort(vec2 ideal, vec4 first, vec4 second) {
  vec2 squares = ideal * ideal;
  float xy = ideal.x * ideal.y, rr = squares.x + squares.y;
  float radial = (1 + rr * (first.x + rr * (first.y + rr * second.x))) /
                 (1 + rr * (second.y + rr * (second.z + rr * second.w)));
  return ideal * radial + 2 * xy * first.zw + first.wz * (rr + 2 * squares);
}

// As brightness_color.
vec3 grey_of(float value, vec2 range) {
  return vec3(sqrt(clamp((value - range.x) / (range.y - range.x), 0, 1)));
}
