#include "core/passes/combine_masks.h"

#include "core/step_setup.h"

namespace depthscope {
namespace {

void prepare_combine_masks(StepSetup& step) {
  const auto op = step.choice<CombineMasks::Op>("op");
  if (op == CombineMasks::Op::invert) {
    step.ignore_input("with");
  } else if (step.input("with") == nullptr) {
    fail("'{}' needs a second mask; name one in 'with'", step.text("op"));
  }
  step.set_parameters(CombineMasks{op});
}

}  // namespace

Pass declare_combine_masks() {
  return {
      .type = "combine_masks",
      .group = group::masks,
      .help = "Joins, intersects, subtracts or inverts masks",
      .definition =
          "With `a` from `in` and `b` from `with`: `and` is `min(a, b)`, `or` is `max(a, b)`, "
          "`xor` is `|a − b|`, `subtract` is `max(a − b, 0)` and `not` is `255 − a`.",
      .signatures = {{Kind::mask, Kind::mask}},
      .inputs = {{"with", {Kind::mask}, "", "The second mask, which all but `not` need"}},
      .parameters = {parameter::choice("op", "and", {"and", "or", "xor", "subtract", "not"},
                                       "How the masks are combined")},
      .prepare = prepare_combine_masks,
  };
}

}  // namespace depthscope
