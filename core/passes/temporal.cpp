#include "core/passes/temporal.h"

#include "core/passes/follow_setup.h"

namespace depthscope {
namespace {

void prepare_temporal(StepSetup& step) {
  step.set_parameters(Temporal{step.integer("radius"), step.real("threshold"),
                               step.integer("noise_growth"), step.real("blend"), step.flag("guard"),
                               step.integer("hold")});
  step.keep_history({Kind::depth, Kind::mask}, true);
  set_up_following(step);
}

}  // namespace

Pass declare_temporal() {
  using namespace parameter;
  return {
      .type = "temporal",
      .group = group::depth,
      .help = "Steadies depth over time, wherever the scene is not moving",
      .definition = with_following_defined(
          R"(With `cur` this frame, `prev` the pass's own last output, and `fix(x) = min(floor(x*65536), 2^20)`:

1. `q = fix(|cur − prev|)` on pixels that have a reading in both.
2. `limit = fix(threshold * w)`, where `w` is 1, `cur` or `cur*cur` for `noise_growth` 0, 1 or 2.
3. A pixel with both readings is steady when, over such pixels in its window, `Σq < limit * count`,
   and, with `guard`, its own `q < limit`.
4. Steady pixels give `cur + blend*(prev − cur)`; all others give `cur`.
5. Where `cur` has no reading, the output is `prev` for up to `hold` frames in a row, then 0.)"),
      .signatures = {{Kind::depth, Kind::depth}},
      .parameters =
          {
              integer("radius", 2, {0, Temporal::max_radius},
                      "Reach of the window that looks for motion")
                  .in("px"),
              real("threshold", 0.02F, positive_metres, "A smaller change, at 1 m, is noise")
                  .in("m")
                  .slides(0, 0.1F),
              integer("noise_growth", 2, {0, 2},
                      "Noise grows with this power of distance: 2 for stereo, 0 or 1 for time of "
                      "flight"),
              real("blend", 0.6F, {0, 0.99F}, "Share of the last frame kept where nothing moves"),
              flag("guard", true,
                   "Never blend a pixel that has itself changed by more than the threshold"),
              integer("hold", 0, {0, 255}, "How long a lost reading is kept")
                  .in("frames")
                  .slides(0, 30),
              follow_parameter(),
          },
      .prepare = prepare_temporal,
  };
}

}  // namespace depthscope
