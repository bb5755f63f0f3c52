// What the shaders that draw one plane share.

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

layout(binding = 0) uniform sampler2D plane;
// A colour map, or what lies under a mask.
layout(binding = 1) uniform sampler2D second;

layout(push_constant) uniform PlaneConstants {
  vec2 range;
  vec2 neighbour;  // one pixel of the plane or of the screen, whichever is larger, in uv
  float contour_step;
  float under_color, under_depth;  // 1 for the kind that lies under a mask
};

float along_range(float value) { return (value - range.x) / (range.y - range.x); }
