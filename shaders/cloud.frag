#version 450
// Colours one layer of a splatted cloud. A pixel's key holds its distance, so its point can be
// found again and looked up in any camera, and splatting need not carry a colour.
#include "cover.glsl"

layout(binding = 0) uniform usampler2D keys;
// The colour image, a brightness, or a colour map.
layout(binding = 1) uniform sampler2D colors;
// The keys of this layer as its colour camera would see it, with no lens.
layout(binding = 3) uniform usampler2D seen_keys;

// Rows: from (x * z, y * z, z) on the screen to the colouring camera.
mat3x4 to_camera = mat3x4(FLOATS(0), FLOATS(1), FLOATS(2));
vec2 focal = FLOATS(3).xy, centre = FLOATS(3).zw;  // in uv
vec2 eye_centre = FLOATS(6).xy;  // on the screen
vec2 range = FLOATS(6).zw;
float eye_focal = FLOATS(7).x, ray_limit_squared = FLOATS(7).y;
uint layer = words[7].z, layer_bits = words[7].w;

const vec3 unseen = vec3(0.42), clay = vec3(0.86, 0.84, 0.8);

vec3 photographed(vec3 point) {
  vec2 ideal = point.xy * (1 / point.z);
  vec2 uv = (has(DS_LENS) ? distort(ideal, FLOATS(4), FLOATS(5)) : ideal) * focal + centre;
  // The margin keeps the colour of points that overhang the picture's edge.
  bool is_seen = point.z > 0 && all(lessThan(abs(uv - 0.5), vec2(0.505)));
  if (has(DS_LENS)) is_seen = is_seen && dot(ideal, ideal) <= ray_limit_squared;
  if (has(DS_HIDDEN)) {
    float in_front = distance_of(TEXEL(seen_keys, ideal * focal + centre).r);
    is_seen = is_seen && point.z < 1.08 * in_front;
  }
  vec3 color = TEXEL(colors, uv).rgb;
  if (has(DS_BRIGHTNESS)) color = grey_of(color.r, range);
  return is_seen ? color : unseen;
}

// The change of z from one pixel to the next, from both sides unless one is across an edge.
float slope_at(ivec2 pixel, float z, ivec2 direction) {
  int reach = has(DS_POINTS) ? 3 : 1;
  ivec2 last = textureSize(keys, 0) - 1;
  float ahead = distance_of(texelFetch(keys, min(pixel + direction * reach, last), 0).r) - z;
  float behind = z - distance_of(texelFetch(keys, max(pixel - direction * reach, 0), 0).r);
  vec2 slopes = vec2(ahead, behind) / reach;
  vec2 counts = vec2(lessThan(abs(slopes), vec2(12 * z / eye_focal)));
  return dot(slopes, counts) / max(counts.x + counts.y, 1);
}

// From a lamp above and to the left of the eye.
float light_at(ivec2 pixel, float z) {
  vec2 slope = vec2(slope_at(pixel, z, ivec2(1, 0)), slope_at(pixel, z, ivec2(0, 1)));
  vec3 normal = normalize(vec3(slope * eye_focal, -z - dot(vec2(pixel) - eye_centre, slope)));
  return max(dot(normal, normalize(vec3(-0.35, -0.5, -0.8))), 0);
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  uint key = texelFetch(keys, pixel, 0).r;
  if (key == DS_EMPTY_KEY || (has(DS_LAYERED) && (key & layer_bits) != layer)) discard;
  float z = uintBitsToFloat(key);
  vec3 point = vec4(vec2(pixel) * z, z, 1) * to_camera;

  vec3 color = clay;
  if (has(DS_COLOR)) color = photographed(point);
  if (has(DS_DEPTH))
    color = TEXEL(colors, vec2((point.z - range.x) / (range.y - range.x), 0.5)).rgb;
  // A photograph has its own shadows, so it takes less of ours.
  if (has(DS_SHADED)) color *= mix(has(DS_COLOR) ? 0.7 : 0.22, 1.05, light_at(pixel, z));
  result = vec4(has(DS_DROPPED) ? dimmed(color) : color, 1);
}
