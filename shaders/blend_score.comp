#version 450
// Sums the squared difference between the shaded picture and the real one of a camera at the eye.
#include "blend_step.glsl"

layout(binding = 0) uniform sampler2D picture;
layout(binding = 3) uniform sampler2D real_colors;
layout(binding = 6) writeonly buffer Found {
  layout(offset = DS_BLEND_SCORES_OFFSET) vec2 parts[DS_SCORE_PARTS];  // the sum, and its pixels
};

shared vec2 sums[threads];

void main() {
  uint thread = gl_LocalInvocationIndex;
  vec2 sum = vec2(0);
  for (uint y = gl_WorkGroupID.x; y < size.y; y += DS_SCORE_PARTS) {
    for (uint x = thread; x < size.x; x += threads) {
      vec4 blended = texelFetch(picture, ivec2(x, y), 0);
      Spot spot = spot_of(real.color, ray_at(ivec2(x, y)));
      vec3 error = blended.rgb - color_at(real_colors, real, spot);
      if (blended.a > 0.99 && spot.inside > 0) sum += vec2(dot(error, error) / 3, 1);
    }
  }
  sums[thread] = sum;
  barrier();
  if (thread != 0) return;
  for (uint other = 1; other < threads; ++other) sum += sums[other];
  parts[gl_WorkGroupID.x] = sum;
}
