#include "core/passes/undistort.h"

#include <cmath>

#include "core/parallel.h"
#include "core/step_setup.h"

namespace depthscope {
namespace {

// What the tables hold for one pixel.
struct Source {
  int32_t offset = -1;
  int32_t fractions = 0;
};

Source locate(const Camera& lens, Vec2 ray, bool interpolates) {
  const Vec2 at = lens.project({ray.x, ray.y, 1});
  const float last_x = lens.size.width - 1, last_y = lens.size.height - 1;
  if (!(at.x >= -0.5F && at.y >= -0.5F && at.x < last_x + 0.5F && at.y < last_y + 0.5F)) return {};
  const int steps = interpolates ? Undistort::whole : 1;
  const auto x = static_cast<int>(std::lround(clamped(at.x, 0.0F, last_x) * steps));
  const auto y = static_cast<int>(std::lround(clamped(at.y, 0.0F, last_y) * steps));
  return {y / steps * round_up(lens.size.width, row_padding) + x / steps,
          y % steps * steps + x % steps};
}

void prepare_undistort(StepSetup& step) {
  const Camera lens = step.in().camera;
  if (!lens.is_distorted()) return step.hand_on("the camera has no distortion");
  Camera pinhole = lens;
  pinhole.distortion = {};
  step.set_output_camera(pinhole);
  const bool interpolates = step.in().kind == Kind::color;
  const size_t stride = round_up(lens.size.width, row_padding);
  const auto add_table = [&](const char* name, int32_t Source::* part) {
    const auto fill = [=](std::span<int32_t> table) {
      const float limit = lens.ray_limit_squared();
      parallel_for(lens.size.height, [&](int y, int /*worker*/) {
        for (int x = 0; x < lens.size.width; ++x) {
          const Vec2 ray = pinhole.ray({static_cast<float>(x), static_cast<float>(y)});
          const bool is_modelled = ray.x * ray.x + ray.y * ray.y <= limit;
          table[y * stride + x] = (is_modelled ? locate(lens, ray, interpolates) : Source{}).*part;
        }
      });
    };
    step.add_table<int32_t>(Hash().add_text(name).add(lens).add(interpolates),
                            stride * lens.size.height, fill);
  };
  add_table("undistort offsets", &Source::offset);
  if (interpolates) add_table("undistort fractions", &Source::fractions);
}

}  // namespace

Pass declare_undistort() {
  return {
      .type = "undistort",
      .group = group::geometry,
      .help = "Takes out the lens's distortion, so that straight lines are straight",
      .definition =
          R"(Free when the camera has no distortion. Otherwise the output has the same size, focal lengths and centre, with no distortion, and each pixel shows the position at which the lens puts its ray.

- Depth, a mask or a field: the nearest pixel, so every result is a real reading.
- Colour: bilinear, with the position clamped to the pixel centres and rounded to 1/256 pixel, and the result rounded once.

A position off the picture, or a ray beyond where the lens model folds back, gives 0, or black.)",
      .signatures = {{Kind::depth, Kind::depth},
                     {Kind::mask, Kind::mask},
                     {Kind::color, Kind::color},
                     {Kind::field, Kind::field}},
      .prepare = prepare_undistort,
  };
}

}  // namespace depthscope
