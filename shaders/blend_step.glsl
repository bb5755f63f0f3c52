// What the blend's compute shaders share.
#include "camera.glsl"
#include "blend.glsl"

layout(local_size_x = DS_BLEND_GROUP_WIDTH, local_size_y = DS_BLEND_GROUP_HEIGHT) in;
const uint threads = DS_BLEND_GROUP_WIDTH * DS_BLEND_GROUP_HEIGHT;

layout(push_constant) uniform StepConstants {
  vec4 rays;
  ivec4 sizes;
  float tolerance;
  int widest_hole;
} pushed;

// Mesa's CPU driver is many times slower to read a constant inside a branch or a loop, or after a
// return. So they are copied first, and a thread past the edge does its neighbour's work.
vec2 ray_step = pushed.rays.xy, first_ray = pushed.rays.zw;  // of the pixels that this step makes
ivec2 size = pushed.sizes.xy, surface_size = pushed.sizes.zw;
float tolerance = pushed.tolerance;  // how far one surface's readings differ, as a share
int widest_hole = pushed.widest_hole;  // that is filled, in pixels of the surface

ivec2 own_pixel() { return min(ivec2(gl_GlobalInvocationID.xy), size - 1); }
bool is_past_edge() { return own_pixel() != ivec2(gl_GlobalInvocationID.xy); }

vec3 ray_at(ivec2 pixel) { return vec3(first_ray + ray_step * vec2(pixel), 1); }

// The surface's image has two halves. Above is the distance of what is in front, with how much of
// the pixel it covers in these bits. Below is the distance of what covers the rest.
const uint coverage_bits = 63;
