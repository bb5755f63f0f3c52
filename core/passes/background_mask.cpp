#include "core/passes/background_mask.h"

#include "core/passes/tolerance_setup.h"

namespace depthscope {
namespace {

void add_scene_table(StepSetup& step, const std::string& address) {
  const std::shared_ptr<const OwnedPlane> scene = step.load_scene(address);
  const Size size = step.in().camera.size, saved = scene->view().size;
  if (saved != size)
    fail(
        "{}: the saved scene is {}x{} and the depth here is {}x{}; save the scene through the same "
        "passes, with `depthscope process`",
        address, saved.width, saved.height, size.width, size.height);
  const size_t pitch = padded_pitch(Kind::depth, size);
  step.add_table<float>(Hash().add_text("scene").add(step.fingerprint()),
                        pitch / sizeof(float) * size.height, [=](std::span<float> table) {
                          copy_pixels(scene->view(), {Kind::depth, size, table.data(), pitch});
                        });
}

void prepare_background_mask(StepSetup& step) {
  step.set_parameters(
      BackgroundMask{read_tolerance(step), step.integer("frames"), step.flag("keep_unknown")});
  if (step.text("scene").empty()) {
    step.keep_history({Kind::depth, Kind::mask, Kind::mask}, false);
  } else {
    add_scene_table(step, step.text("scene"));
  }
}

}  // namespace

Pass declare_background_mask() {
  using namespace parameter;
  return {
      .type = "background_mask",
      .group = group::masks,
      .help = "Selects what stands in front of the empty scene, for a still camera",
      .definition = with_limit_defined(
          R"(255 for a reading nearer than its pixel's background by more than the background's `limit`. Where the background is unknown, a reading gives 255 only with `keep_unknown`.

With a `scene`, the background is the median of up to 15 frames spread over that recording, wherever a third of them have a reading. It must be seen from the camera of `in`: after `decimate`, `undistort` or `align`, save it through the same passes.

Otherwise each pixel learns a background `b` from the first `frames` frames, each before it is judged. With no votes, a reading becomes `b` and has one. A reading within `limit` of `b` adds a vote, then moves `b` by their difference over the votes. Any other takes a vote away. So `b` ends on the surface seen in most of the readings, if there is one.)"),
      .signatures = {{Kind::depth, Kind::mask}},
      .parameters =
          {
              path("scene", "A recording of the empty scene; without one it is learned"),
              integer("frames", 30, {1, 255}, "How long to learn for").in("frames"),
              threshold_parameter(0.02F, "A smaller step from the background, at 1 m, is noise"),
              growth_parameter(2),
              flag("keep_unknown", true, "Select readings where the background had none"),
          },
      .prepare = prepare_background_mask,
  };
}

}  // namespace depthscope
