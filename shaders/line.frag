#version 450
#include "line.glsl"
#include "shared.h"

layout(location = 0) in vec2 across_and_nearness;
layout(location = 0) out vec4 result;

layout(binding = 0) uniform usampler2D keys;

void main() {
  uint key = texelFetch(keys, ivec2((gl_FragCoord.xy - keys_corner) * keys_scale), 0).r;
  bool shows = key == DS_EMPTY_KEY || uintBitsToFloat(key) * across_and_nearness.y > 1 - lift;
  result = unpackUnorm4x8(color);
  result.a *= shows ? clamp(half_width + 0.5 - abs(across_and_nearness.x), 0, 1) : 0;
}
