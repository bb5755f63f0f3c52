layout(push_constant) uniform LineConstants {
  vec4 from, to;  // (x, y) in the viewport's pixels, and 1 / z
  vec2 viewport;
  vec2 keys_corner, keys_scale;  // from the canvas to the keys
  float half_width;
  float lift;  // the share of its distance that a line is brought forward by
  uint color;
};
