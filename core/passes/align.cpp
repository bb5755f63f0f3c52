#include "core/passes/align.h"

#include "core/step_setup.h"

namespace depthscope {
namespace {

Align::Way choose_way(StepSetup& step, const Camera& target) {
  if (step.in().kind == Kind::depth) {
    step.ignore_input("depth");
    return Align::Way::move_depth;
  }
  const Camera& camera = step.input("depth")->camera;
  if (camera == step.in().camera) return Align::Way::carry;
  if (camera == target) return Align::Way::fetch;
  fail("depth must be seen from the camera of `in` or of `to`; name a depth plane that is");
}

void prepare_align(StepSetup& step) {
  if (step.input("to") == nullptr) return step.hand_on("the source has no colour");
  const Camera target = step.input("to")->camera;
  if (target == step.in().camera) return step.hand_on("the planes already share a camera");
  const Align::Way way = choose_way(step, target);
  const Camera& own = way == Align::Way::fetch ? target : step.in().camera;
  const Camera& other = way == Align::Way::fetch ? step.in().camera : target;
  const float zoom = greater(std::abs(other.fx / own.fx), std::abs(other.fy / own.fy));
  step.set_parameters(Align{way, own.size, other, other.to_rig.inverse() * own.to_rig,
                            other.ray_limit_squared(), 8 * zoom, other.is_distorted() ? 1 : 0});
  Camera corners = own;
  corners.size = {own.size.width + 1, own.size.height + 1};
  corners.cx += 0.5F;
  corners.cy += 0.5F;
  step.add_ray_table(corners);
  step.set_output_camera(target);
}

}  // namespace

Pass declare_align() {
  return {
      .type = "align",
      .group = group::geometry,
      .help = "Moves a plane to another plane's camera, through both lens models",
      .definition =
          R"(Free when `in` and `to` already share a camera. Otherwise the four corners of each depth pixel, at its reading, are projected into the other camera. Its *footprint* is their bounding box, widened by 1/8 pixel on each side, and its Z is the mean of the first and last corners' in that camera. A pixel is dropped when a corner is behind that camera or outside either lens model, or when the box is over 8 times as large as the focal lengths alone would make it.

- Depth: each pixel gets the least Z among the footprints that cover its centre.
- A mask, colour or field, with `depth` in the camera of `in`: each pixel gets the value under the nearest such footprint (of equals, the least value, with negatives last).
- A mask, colour or field, with `depth` in the camera of `to`: each reading takes the pixel nearest the middle of its footprint, unless its Z is over 1.05 times the least there, which means that it is hidden.

Every other pixel is 0, or black.)",
      .signatures = {{Kind::depth, Kind::depth},
                     {Kind::mask, Kind::mask},
                     {Kind::color, Kind::color},
                     {Kind::field, Kind::field}},
      .inputs = {{"to",
                  {Kind::color, Kind::depth, Kind::mask, Kind::field},
                  "color",
                  "The plane whose camera it moves to",
                  Input::Use::camera_only},
                 {"depth",
                  {Kind::depth},
                  "depth",
                  "Places a plane of another kind; seen from either camera",
                  Input::Use::any_camera}},
      .prepare = prepare_align,
  };
}

}  // namespace depthscope
