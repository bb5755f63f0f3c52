#include "core/passes/decimate.h"

#include "core/step_setup.h"

namespace depthscope {
namespace {

void prepare_decimate(StepSetup& step) {
  const int factor = step.integer("factor");
  if (factor == 1) return step.hand_on("a factor of 1 changes nothing");
  Camera camera = step.in().camera;
  camera.size = {divide_up(camera.size.width, factor), divide_up(camera.size.height, factor)};
  camera.fx /= factor;
  camera.fy /= factor;
  camera.cx = (camera.cx + 0.5F) / factor - 0.5F;
  camera.cy = (camera.cy + 0.5F) / factor - 0.5F;
  step.set_output_camera(camera);
  step.set_parameters(Decimate{factor});
}

}  // namespace

Pass declare_decimate() {
  return {
      .type = "decimate",
      .group = group::geometry,
      .help = "Shrinks a plane by a whole factor, so that later passes have less to do",
      .definition =
          R"(With `k` the factor, each block of `k` by `k` pixels gives one. A block that overhangs the picture repeats its last column or row. The camera gets `fx/k` and `(cx + 0.5)/k − 0.5`, likewise y.

- Depth: the lower median of the block's readings, or 0 without any, so every result is a real reading. Above `k` = 4, only the four columns and rows at `floor((2i + 1)*k/8)` count.
- A mask or colour: the block's mean, with halves rounded up.
- A field: the block's mean, summed row by row.)",
      .signatures = {{Kind::depth, Kind::depth},
                     {Kind::mask, Kind::mask},
                     {Kind::color, Kind::color},
                     {Kind::field, Kind::field}},
      .parameters = {parameter::integer("factor", 2, {1, Decimate::max_factor},
                                        "The side of the block that becomes one pixel")
                         .in("px")
                         .slides(1, 8)},
      .prepare = prepare_decimate,
  };
}

}  // namespace depthscope
