#include "core/passes/steady.h"

#include "core/passes/follow_setup.h"
#include "core/passes/tolerance_setup.h"

namespace depthscope {
namespace {

void prepare_steady(StepSetup& step) {
  if (!step.flag("use_color")) step.ignore_input("guide");
  step.set_parameters(Steady{read_tolerance(step), static_cast<float>(step.integer("frames") - 1)});
  const PlaneInfo* guide = step.input("guide");
  const bool is_field = guide != nullptr && guide->kind == Kind::field;
  step.keep_history({Kind::depth, Kind::color, is_field ? Kind::field : Kind::mask}, true);
  set_up_following(step);
}

}  // namespace

Pass declare_steady() {
  using namespace parameter;
  return {
      .type = "steady",
      .group = group::depth,
      .help = "Averages each pixel for as long as it stays within its own noise, which it learns",
      .definition = with_following_defined(with_limit_defined(
          R"(Each pixel keeps its last output `prev`, the number of frames `n` in that mean, its noise `s` as a share of `limit` (0.08 at first), and a drift `b`. With `d` this frame's reading and `e = d − prev`:

1. The surprise `t` is `e/(limit*s)`, clamped to ±7.9. Unless both are readings and `|e| < limit`, `t` and the trust are 0.
2. The trust is `1.4 − k*|t|`, clamped to 0..1. Without a guide `k` is 0.25. With one it rises from 0.2 to 0.4 as the change in `floor((R + 2G + B)/4)` since the last frame goes from 4 to 12. For a field, such as `infrared`, that went from `a` to `b`, the change is `255*|a − b|/(|a| + |b|)`.
3. `b` becomes `b + 0.2*(t − b)`, or 0 without trust. Changes that keep one sign build it up.
4. `m = min(n*trust, (frames − 1)/(1 + 10*max(|b| − 0.6, 0)))`. The output is `d − e*m/(m + 1)`, and `n` becomes `m + 1`.
5. With both readings, `s` is multiplied by 0.96, plus `0.09*min(|t|, 2.5)` if `e > 0` holds in just one of this frame and the last. Noise turns back and motion does not, so motion is not learned as noise. `s` stays from 0.01 to just under 1.

Between frames `n`, `b` and `s` are rounded to 1/4, 1/16 and 1/32768. Holes stay holes, and no output is as far as `limit` from its reading. Unless `guide` is named, the pass runs without one where the source has no colour from the depth's camera.)")),
      .signatures = {{Kind::depth, Kind::depth}},
      .inputs = {{"guide",
                  {Kind::color, Kind::field},
                  "color",
                  "Where this colour or infrared changes, depth is sooner taken to have moved",
                  Input::Use::guide}},
      .parameters =
          {
              integer("frames", 20, {1, Steady::max_frames},
                      "The longest that a pixel is averaged for")
                  .in("frames"),
              threshold_parameter(0.04F, "A larger change, at 1 m, is always motion"),
              growth_parameter(2),
              flag("use_color", true, "Read the guide"),
              follow_parameter(),
          },
      .prepare = prepare_steady,
  };
}

}  // namespace depthscope
