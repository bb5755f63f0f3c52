#version 450
// Colours the surface from the cameras' own pictures.
#include "blend_step.glsl"

layout(binding = 0) uniform usampler2D surface;
layout(binding = 2, rgba8) writeonly uniform image2D picture;

// Whether something stands in front a few pixels away, on the side from which the eye peers round
// it. Its colour spills over its edge, and would be left hanging in the air as a halo.
bool is_beside_edge(Lens lens, sampler2D depths, Spot spot) {
  const float halo_pixels = 1.5;
  vec3 eye = eye_in(lens);
  vec2 parallax = (spot.ideal * eye.z - eye.xy) * lens.pinhole.xy / spot.point.z;
  vec2 aside = parallax * halo_pixels * inversesqrt(max(dot(parallax, parallax), 100));
  return nearest_reading(depths, lens, spot.pixel + aside) < spot.point.z * (1 - 3 * tolerance);
}

// Whether something stands between a point and a colour camera that is beside the depth camera.
bool is_in_colors_shadow(Source source, sampler2D depths, Spot spot) {
  vec3 halfway = (spot.point + source.color_place.xyz) / 2;
  vec2 aside = (halfway.xy / halfway.z - spot.ideal) * source.depth.pinhole.xy;
  return nearest_reading(depths, source.depth, spot.pixel + aside) < spot.point.z * 0.75;
}

// The colour times its weight, and the weight.
vec4 seen_by(Source source, vec3 gain, sampler2D depths, sampler2D colors, vec3 point) {
  Spot spot = spot_of(source.depth, point), in_color = spot;
  Evidence seen = evidence_at(depths, source.depth, spot, tolerance);
  // A camera with no reading there, or a farther one, may well see it, and serves if no other does.
  float trust = seen.on + 0.1 * seen.missing + 0.03 * seen.beyond;
  if (seen.hiding > 0.02 || is_beside_edge(source.depth, depths, spot)) trust = 0;
  if (has(DS_APART)) {
    in_color = spot_of(source.color, point);
    if (is_in_colors_shadow(source, depths, spot)) trust = 0;
  }
  trust *= trust * min(spot.inside, in_color.inside);
  float weight = trust * trust * alignment(source.depth, spot);
  return vec4(color_at(colors, source, in_color) * gain, 1) * weight;
}

// Copies: see blend_step.glsl.
Source own_sources[DS_BLEND_CAMERAS];
vec3 own_gains[DS_BLEND_CAMERAS];

// Its alpha is 1 where a camera sees the point, and else 0.
vec4 shade(vec3 point) {
  vec4 sum = vec4(0);
#define ADD(i, depths, colors) sum += seen_by(own_sources[i], own_gains[i], depths, colors, point)
  EACH_CAMERA(ADD)
  return sum.a > 1e-12 ? min(sum * (1 / sum.a), 1) : vec4(0);
}

void main() {
  ivec2 pixel = own_pixel();
  vec2 last = surface_size - 1;
  vec2 at = clamp((vec2(pixel) + 0.5) * vec2(surface_size) / vec2(size) - 0.5, vec2(0), last);
  vec2 corner = floor(at);
  uvec4 keys = FOUR_FROM(surface, corner, vec2(surface_size * ivec2(1, 2)));
  vec4 shares = shares_at(at - corner);
  vec4 fronts = mix(uintBitsToFloat(keys), vec4(nowhere), equal(keys, uvec4(DS_EMPTY_KEY)));

  // The nearest surface among the four is interpolated by itself, so that its edge stays sharp.
  vec4 near = mix(vec4(nowhere), fronts, greaterThan(shares, vec4(1e-3)));
  float nearest = min(min(near.x, near.y), min(near.z, near.w));
  bvec4 is_front = lessThan(near, vec4(nearest * (1 + 2 * tolerance)));
  vec4 own = mix(vec4(0), shares, is_front);
  float front = nearest == nowhere ? nowhere : dot(own, fronts) / dot(own, vec4(1));
  float coverage = dot(own, vec4(keys & coverage_bits)) / coverage_bits;
  vec4 far = mix(vec4(0), fronts, greaterThan(shares, vec4(1e-3)));
  ivec2 below = ivec2(at + 0.5) + ivec2(0, surface_size.y);
  float back = uintBitsToFloat(texelFetch(surface, below, 0).r);
  back = max(back, max(max(far.x, far.y), max(far.z, far.w)));

#define COPY(i, depths, colors) own_sources[i] = sources[i], own_gains[i] = gains[i].rgb
  EACH_CAMERA(COPY)
  // A loop, since that is all that a driver on the CPU ever skips. It runs a body to its end, so
  // a test at the top would cost one more turn.
  int layers = front == nowhere ? 0 : coverage > 0.97 || back == nowhere ? 1 : 2;
  vec4 sum = vec4(0);
  if (layers > 0) {
    int layer = 0;
    do {
      float share = layer == 0 ? coverage : 1 - coverage;
      sum += shade(ray_at(pixel) * (layer == 0 ? front : back)) * share;
    } while (++layer < layers);
  }
  bool is_outline = back == nowhere && coverage <= 0.97;
  vec4 color = is_outline || layers == 0 ? sum : sum.a > 0.25 ? sum / sum.a : unseen;
  if (layers == 2) color.a *= mixed;
  if (is_past_edge()) return;
  imageStore(picture, pixel, color);
}
