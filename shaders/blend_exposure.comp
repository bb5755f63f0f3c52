#version 450
// Finds a gain for each camera and channel that makes them agree on what they see in common. It
// samples the cameras and not the eye, so that the colours hold still as the eye moves.
#include "blend_step.glsl"

layout(binding = 6) writeonly buffer Found {
  layout(offset = DS_BLEND_GAINS_OFFSET) vec4 found_gains[DS_BLEND_CAMERAS];
};

const uvec2 grid = uvec2(32, 24);
const uint pairs = DS_BLEND_CAMERAS * DS_BLEND_CAMERAS;

// At i * DS_BLEND_CAMERAS + j: the levels in camera i of the points that j sees too.
shared uint levels[pairs][3];
shared uint counts[pairs];

// In the eye's frame, with the reading in w.
vec4 sample_of(Lens lens, sampler2D depths, vec2 uv) {
  vec2 ideal = (uv * lens.size - lens.pinhole.zw) / lens.pinhole.xy;
  vec2 bent = has(DS_LENS) ? distort(ideal, lens.bend[0], lens.bend[1]) : ideal;
  float reading = nearest_reading(depths, lens, bent * lens.pinhole.xy + lens.pinhole.zw);
  return vec4(mat3(lens.from_eye) * (vec3(ideal, 1) * reading - eye_in(lens)), reading);
}

// Its alpha is 0 unless the camera sees the point clearly, and is neither blinded nor in the dark.
vec4 level_in(Source source, sampler2D depths, sampler2D colors, vec3 point) {
  Spot spot = spot_of(source.depth, point), in_color = spot_of(source.color, point);
  vec3 color = color_at(colors, source, in_color);
  float brightest = max(color.r, max(color.g, color.b));
  return vec4(color, min(spot.inside, in_color.inside) > 0.2 && brightest > 0.04 &&
                         brightest < 0.98 &&
                         evidence_at(depths, source.depth, spot, tolerance).on > 0.99);
}

void gather(uint camera, vec2 uv) {
  vec4 point = vec4(0), seen[DS_BLEND_CAMERAS];
#define PICK(i, depths, colors) if (camera == i) point = sample_of(sources[i].depth, depths, uv)
  EACH_CAMERA(PICK)
#define LOOK(i, depths, colors) seen[i] = level_in(sources[i], depths, colors, point.xyz)
  EACH_CAMERA(LOOK)
  if (point.w == nowhere || seen[camera].a == 0) return;
  for (uint other = 0; other < cameras; ++other) {
    if (other == camera || seen[other].a == 0) continue;
    uint own = camera * DS_BLEND_CAMERAS + other, theirs = other * DS_BLEND_CAMERAS + camera;
    atomicAdd(counts[own], 1);
    atomicAdd(counts[theirs], 1);
    for (int channel = 0; channel < 3; ++channel) {
      atomicAdd(levels[own][channel], uint(seen[camera][channel] * 255 + 0.5));
      atomicAdd(levels[theirs][channel], uint(seen[other][channel] * 255 + 0.5));
    }
  }
}

vec3 log_level(uint pair) {
  return log(vec3(levels[pair][0], levels[pair][1], levels[pair][2]) + counts[pair] + 1);
}

// Least squares on the logarithms, by Gauss-Seidel. A camera that shares little stays near 1.
void solve() {
  const float inertia = 4;
  vec3 logs[DS_BLEND_CAMERAS], pulls[DS_BLEND_CAMERAS], mean = vec3(0);
  for (uint i = 0; i < cameras; ++i) {
    logs[i] = pulls[i] = vec3(0);
    for (uint j = 0; j < cameras; ++j) {
      uint own = i * DS_BLEND_CAMERAS + j;
      pulls[i] += counts[own] * (log_level(j * DS_BLEND_CAMERAS + i) - log_level(own));
    }
  }
  for (int turn = 0; turn < 24; ++turn) {
    for (uint i = 0; i < cameras; ++i) {
      vec4 sum = vec4(pulls[i], inertia);
      for (uint j = 0; j < cameras; ++j) sum += counts[i * DS_BLEND_CAMERAS + j] * vec4(logs[j], 1);
      logs[i] = sum.rgb / sum.a;
    }
  }
  for (uint i = 0; i < cameras; ++i) mean += logs[i] / cameras;
  for (uint i = 0; i < cameras; ++i) found_gains[i] = vec4(clamp(exp(logs[i] - mean), 0.5, 2), 1);
}

void main() {
  uint thread = gl_LocalInvocationIndex, samples = grid.x * grid.y;
  if (thread < pairs)
    counts[thread] = levels[thread][0] = levels[thread][1] = levels[thread][2] = 0;
  barrier();
  for (uint i = thread; i < samples * cameras; i += threads)
    gather(i / samples, (vec2(i % grid.x, i % samples / grid.x) + 0.5) / grid);
  barrier();
  if (thread == 0) solve();
}
