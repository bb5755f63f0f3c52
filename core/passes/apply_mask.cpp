#include "core/passes/apply_mask.h"

#include "core/step_setup.h"

namespace depthscope {
namespace {

void prepare_apply_mask(StepSetup& step) {
  const Vec3 color = step.vec3("background");
  const Rgba background{static_cast<uint8_t>(color.x), static_cast<uint8_t>(color.y),
                        static_cast<uint8_t>(color.z), 255};
  step.set_parameters(ApplyMask{background, mask_level(step.flag("invert"))});
}

}  // namespace

Pass declare_apply_mask() {
  using namespace parameter;
  return {
      .type = "apply_mask",
      .group = group::mixing,
      .help = "Keeps what a mask selects, and replaces the rest",
      .definition =
          "With `m` the mask, or `255 − m` when inverted: each channel `c` of colour becomes "
          "`(c*m + background*(255 − m) + 127) / 255` in integers, and depth or a field becomes 0 "
          "where "
          "`m < 128`.",
      .signatures = {{Kind::color, Kind::color},
                     {Kind::depth, Kind::depth},
                     {Kind::field, Kind::field}},
      .inputs = {{"mask", {Kind::mask}, "mask", "What to keep"}},
      .parameters = {color("background", {0, 0, 0}, "Replaces colour outside the mask"),
                     flag("invert", false, "Keep what is outside the mask instead")},
      .prepare = prepare_apply_mask,
  };
}

}  // namespace depthscope
