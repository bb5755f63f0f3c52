#version 450
#include "resolve.glsl"

const vec3 unseen = vec3(0.42);

// As Distortion::apply.
vec2 distort(vec2 ideal) {
  vec2 squares = ideal * ideal;
  float xy = ideal.x * ideal.y, rr = squares.x + squares.y;
  float radial = (1 + rr * (k1 + rr * (k2 + rr * k3))) / (1 + rr * (k4 + rr * (k5 + rr * k6)));
  return ideal * radial + 2 * xy * vec2(p1, p2) + vec2(p2, p1) * (rr + 2 * squares);
}

void main() {
  vec3 point = splatted_point();
  vec2 ideal = point.xy / point.z;
  vec2 uv = distort(ideal) * focal + centre;
  // The margin keeps the colour of splats that overhang the picture's edge.
  bool is_seen = point.z > 0 && dot(ideal, ideal) <= ray_limit_squared &&
                 all(lessThan(abs(uv - 0.5), vec2(0.505)));
  result = vec4(is_seen ? textureLod(colors, uv, 0).rgb : unseen, 1);
}
