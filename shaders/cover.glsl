// What every fragment shader after cover.vert has.
#include "camera.glsl"

layout(location = 0) flat in uvec4 words[8];
layout(location = 0) out vec4 result;

#define FLOATS(row) uintBitsToFloat(words[row])

// The nearest one. On a CPU this is twice as fast as a sampler.
#define TEXEL(image, uv) texelFetch(image, nearest_texel(uv, textureSize(image, 0)), 0)

// Through a blue haze, since darkness alone would not tell it from dark things that are kept.
vec3 dimmed(vec3 color) {
  return vec3(0.06, 0.1, 0.19) + 0.32 * mix(color, vec3(dot(color, vec3(0.3, 0.5, 0.2))), 0.7);
}

ivec2 nearest_texel(vec2 uv, vec2 size) { return ivec2(clamp(uv * size, vec2(0), size - 1)); }
