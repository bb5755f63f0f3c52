// What the shaders that colour a splatted cloud share. A pixel's key holds its distance, so its
// point can be found again and looked up in any camera, and splatting need not carry a colour.
#include "splat.h"

layout(location = 0) out vec4 result;

layout(binding = 0) uniform usampler2D keys;
// The colour image, or a colour map.
layout(binding = 1) uniform sampler2D colors;

layout(push_constant) uniform ResolveConstants {
  mat3x4 to_camera;  // rows: from (x * z, y * z, z) on the screen to the colouring camera
  vec2 focal, centre;  // in uv
  float k1, k2, p1, p2, k3, k4, k5, k6;
  vec2 range;
  float ray_limit_squared;
  uint layer;
};

vec3 splatted_point() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  uint key = texelFetch(keys, pixel, 0).r;
  if (key == DS_EMPTY_KEY || (key & DS_LAYER_BITS) != layer) discard;
  float z = uintBitsToFloat(key);
  return vec4(vec2(pixel) * z, z, 1) * to_camera;
}
