#include "core/network/hole_filler.h"
#include "core/step_setup.h"

namespace depthscope {
namespace {

class FitDepthObject final : public StageObject {
 public:
  explicit FitDepthObject(Size size) : filler_(size), image_(Kind::depth, size) {}

  RawView run(const Call& call) override {
    filler_.fill(call.in[0].as<const float>(), call.in[1].as<const float>(),
                 call.parameters<HoleFiller::Settings>(), image_.as<float>());
    const PlaneView view = image_.view();
    return {view.row(0), view.size, view.pitch, {Sample::f32}};
  }

 private:
  HoleFiller filler_;
  OwnedPlane image_;
};

void prepare_fit_depth(StepSetup& step) {
  const bool is_field = step.input("estimate")->kind == Kind::field;
  step.set_parameters(HoleFiller::Settings{is_field && step.flag("inverse"), step.real("far")});
  step.run_object(
      {.make = [size = step.in().camera.size] { return std::make_unique<FitDepthObject>(size); }});
}

}  // namespace

Pass declare_fit_depth() {
  using namespace parameter;
  return {
      .type = "fit_depth",
      .group = group::depth,
      .help = "Fills large holes from a network's relative depth, fitted to the readings",
      .definition =
          R"(A reading `d` counts as `q = 1/d` where the estimate `e` is inverse, and otherwise as `q = d`. The line `q = a*e + b` is fitted to a grid of about 2,000 pixels, with Tukey's weights, so that those far from it have no say.

A hole looks along its row, its column and both diagonals for the nearest reading each way. Each that it finds, `r` pixels off and with an estimate lower by `Δ`, proposes `q + a*Δ`, with the weight `1/(r*(1 + (4Δ/s)²))`, where `s` is the estimate's mean distance from its median. So the filling meets the rim, and follows the side of an edge that it lies on. A hole that finds none takes the line itself.

Readings stay as they are. So do all holes when the grid has under 16 readings or the estimate is flat. [Networks](networks.md#fill-large-holes) shows how to mark what was filled.)",
      .signatures = {{Kind::depth, Kind::depth}},
      .inputs = {{"estimate",
                  {Kind::field, Kind::depth},
                  "field",
                  "Depth of any scale and shift, at every pixel"}},
      .parameters = {flag("inverse", true, "A field goes with 1/depth, as most networks' do"),
                     real("far", 10, positive_metres, "A hole that would be farther stays a hole")
                         .in("m")
                         .slides(0, 20)},
      .prepare = prepare_fit_depth,
      .is_object = true,
  };
}

}  // namespace depthscope
