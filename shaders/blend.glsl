// What the blend's shaders share: its cameras, and what each says of a point in the eye's frame.
// It comes after camera.glsl.

// As in render/blend_rig.h.
struct Lens {
  mat3x4 from_eye;  // rows
  vec4 pinhole;     // fx, fy, cx, cy
  vec4 bend[2];
  vec2 size;
  float ray_limit_squared;
};
struct Source {
  Lens depth, color;
  vec4 color_place;  // in the depth camera's frame
  vec2 brightness;   // black and white, which are equal for colour
};

layout(binding = 4) uniform sampler2D planes[2 * DS_BLEND_CAMERAS];  // depth and colour in turn
layout(binding = 5) uniform Rig {
  Source sources[DS_BLEND_CAMERAS];
  Source real;
  vec4 gains[DS_BLEND_CAMERAS];
};

// A shaded pixel has its alpha multiplied in, so this is no colour: it is a surface that no camera
// saw.
const vec4 unseen = vec4(1, 0, 0, 0);
// The alpha of an opaque pixel in which two surfaces meet.
const float mixed = 254.0 / 255;

const uint cameras = variant >> DS_COUNT_SHIFT;

// Not every device can choose a sampler by a variable.
#define IF_CAMERA(i, DO) if (cameras > i) { DO(i, planes[2 * i], planes[2 * i + 1]); }
#define EACH_CAMERA(DO)                                                 \
  IF_CAMERA(0, DO) IF_CAMERA(1, DO) IF_CAMERA(2, DO) IF_CAMERA(3, DO) \
  IF_CAMERA(4, DO) IF_CAMERA(5, DO) IF_CAMERA(6, DO) IF_CAMERA(7, DO)

// Where a point falls in a camera.
struct Spot {
  vec3 point;  // in its frame
  vec2 ideal, pixel;
  float inside;  // 0 off the picture, and rising to 1 away from its border
};

Spot spot_of(Lens lens, vec3 point) {
  Spot spot;
  spot.point = vec4(point, 1) * lens.from_eye;
  spot.ideal = spot.point.xy * (1 / max(spot.point.z, DS_NEAREST_M));
  vec2 bent = has(DS_LENS) ? distort(spot.ideal, lens.bend[0], lens.bend[1]) : spot.ideal;
  bool is_ahead = spot.point.z > DS_NEAREST_M &&
                  (!has(DS_LENS) || dot(spot.ideal, spot.ideal) <= lens.ray_limit_squared);
  spot.pixel = is_ahead ? clamp(bent * lens.pinhole.xy + lens.pinhole.zw, vec2(-1), lens.size)
                        : vec2(-1);
  vec2 margin = min(spot.pixel + 1, lens.size - spot.pixel);
  spot.inside = min(min(margin.x, margin.y) * 16 / lens.size.y, 1);
  return spot;
}

vec3 eye_in(Lens lens) { return vec3(lens.from_eye[0].w, lens.from_eye[1].w, lens.from_eye[2].w); }

// Large where the camera and the eye look along the same line.
float alignment(Lens lens, Spot spot) {
  vec3 own = spot.point, eyes = own - eye_in(lens);
  float cosine = dot(own, eyes) * inversesqrt(max(dot(own, own) * dot(eyes, eyes), 1e-30));
  return 1 / (1.0002 - cosine);
}

// The shares of four pixels around a place, in the order of FOUR_FROM.
vec4 shares_at(vec2 fraction) {
  vec2 rest = 1 - fraction;
  return vec4(rest.x * rest.y, fraction.x * rest.y, rest.x * fraction.y, fraction.x * fraction.y);
}

// From `corner` to the pixel right of and below it, row by row. On a CPU this is as quick as
// fetching one.
#define FOUR_FROM(image, corner, size) textureGather(image, ((corner) + 1) / (size)).wzxy

// Of the readings around a place.
float nearest_reading(sampler2D depths, Lens lens, vec2 pixel) {
  vec4 readings = FOUR_FROM(depths, floor(pixel), lens.size);
  readings = mix(readings, vec4(nowhere), equal(readings, vec4(0)));
  return min(min(readings.x, readings.y), min(readings.z, readings.w));
}

// The shares of the readings around a spot that lie on its point, beyond it, nowhere, or well
// in front of it.
struct Evidence {
  float on, beyond, missing, hiding;
  float offset;  // how far behind the point those on it are, times their share
};

Evidence evidence_at(sampler2D depths, Lens lens, Spot spot, float tolerance) {
  vec2 corner = floor(spot.pixel);
  vec4 readings = FOUR_FROM(depths, corner, lens.size), shares = shares_at(spot.pixel - corner);
  vec4 behind = readings - spot.point.z, reach = vec4(tolerance * spot.point.z);
  bvec4 is_on = lessThan(abs(behind), reach);
  float missing = dot(shares, vec4(equal(readings, vec4(0))));
  return Evidence(dot(shares, vec4(is_on)), dot(shares, vec4(greaterThanEqual(behind, reach))),
                  missing, dot(shares, vec4(lessThan(behind, -3 * reach))) - missing,
                  dot(shares, mix(vec4(0), behind, is_on)));
}

// Bilinear, by gathers, which a CPU does sooner than it filters.
vec3 color_at(sampler2D colors, Source source, Spot spot) {
  vec2 corner = floor(spot.pixel), uv = (corner + 1) / source.color.size;
  vec3 color = shares_at(spot.pixel - corner).zwyx *
               mat3x4(textureGather(colors, uv, 0), textureGather(colors, uv, 1),
                      textureGather(colors, uv, 2));
  if (has(DS_BRIGHTNESS) && source.brightness.x != source.brightness.y)
    return grey_of(color.r, source.brightness);
  return color;
}
