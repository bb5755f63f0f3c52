#version 450
// Lays a shaded blend on its background, and fills what no camera saw from the far side.
#include "cover.glsl"
#include "blend.glsl"

layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform usampler2D surface;  // its upper half: see blend_step.glsl
layout(binding = 3) uniform sampler2D real_colors;

vec2 corner = FLOATS(0).xy, pixel_step = FLOATS(0).zw;  // from the canvas to uv
vec2 ray_step = FLOATS(1).xy, first_ray = FLOATS(1).zw;
float widest_hole = FLOATS(2).x;  // in pixels of the canvas
vec4 background = unpackUnorm4x8(words[2].y);

float distance_at(vec2 uv) {
  return distance_of(TEXEL(surface, min(uv, 0.9999) * vec2(1, 0.5)).r);
}

// The mean of the nearest pixels that were seen, along a widening spiral. Those in front of this
// one belong to what hid it, and count for next to nothing.
vec4 filled(vec2 uv, bool is_wanted) {
  const mat2 onward = 1.05 * mat2(-0.7374, 0.6755, -0.6755, -0.7374);  // by the golden angle
  float own = distance_at(uv), found = 0;
  vec4 sum = vec4(0);
  for (vec2 away = vec2(1.5, 0); is_wanted; away = onward * away) {
    float far = length(away);
    vec4 color = TEXEL(picture, uv + away * pixel_step);
    bool is_behind = distance_at(uv + away * pixel_step) > 0.92 * own;
    float worth = color.a < 0.99 ? 0 : is_behind && color.a > mixed + 1e-3 ? 1 : 1e-4;
    sum += color * worth / far;
    found += worth;
    is_wanted = found < 10 && far < widest_hole;
  }
  return sum / max(sum.a, 1e-12);
}

void main() {
  vec2 place = gl_FragCoord.xy - corner;
  vec4 color;
  if (has(DS_COLOR)) {
    Spot spot = spot_of(real.color, vec3(first_ray + ray_step * (place - 0.5), 1));
    color = spot.inside > 0 ? vec4(color_at(real_colors, real, spot), 1) : vec4(0);
  } else {
    color = TEXEL(picture, place * pixel_step);
    vec4 guess = filled(place * pixel_step, color == unseen);
    if (color == unseen) color = guess;
    if (color.a > 0.99) color.a = 1;
  }
  color += vec4(background.rgb, 1) * background.a * (1 - color.a);
  result = vec4(color.rgb / max(color.a, 1e-6), color.a);
}
