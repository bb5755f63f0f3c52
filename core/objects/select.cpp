#include <algorithm>

#include "core/passes/follow_setup.h"
#include "core/selection/selector.h"

namespace depthscope {
namespace {

size_t read_clicks(const StepSetup& step, const char* key, std::span<Click> clicks) {
  const std::vector<Click> given = clicks_in(step.reals(key));
  const Size size = step.in().camera.size;
  for (const Click& click : given)
    if (click.is_pixel && (click.place.x >= size.width || click.place.y >= size.height))
      fail("{} has the pixel [{}, {}], and the picture is {}x{}; give a column and a row within it",
           key, click.place.x, click.place.y, size.width, size.height);
  std::ranges::copy(given, clicks.begin());
  return given.size();
}

void prepare_select(StepSetup& step) {
  selection::Choices choices{.follows_camera = step.flag("follow_camera")};
  choices.keep_count = read_clicks(step, "keep", choices.keep);
  choices.drop_count = read_clicks(step, "drop", choices.drop);
  step.set_parameters(choices);
  // Only clicks are carried along, so without any the camera need not be tracked.
  if (choices.follows_camera && choices.keep_count + choices.drop_count > 0) step.follow_camera();
  step.run_object({.make = [camera = step.in().camera] { return selection::make_selector(camera); },
                   .replay = Replay::from_checkpoint});
}

}  // namespace

Pass declare_select() {
  using namespace parameter;
  return {
      .type = "select",
      .group = group::masks,
      .help = "Selects the subject, or the things that you click, and follows them",
      .definition =
          R"(255 for what is kept, and 0 for the rest. It works on cells, about 160 by 120, and on the host for both backends.

1. Large flat surfaces that are level, or behind their surroundings, are the *stage*. What remains falls into *things* at jumps in depth. A click on the stage keeps that one surface, or if it is under 1.2 m², takes it for a thing.
2. The things with a click in `keep` are kept. With no such click, the most prominent thing is (large, central, near and in front), with any that rival it. A limb that a jump parts from a kept thing stays with it. With a `hint`, that is followed instead, and clicks correct it nearby.
3. A thing with a click in `drop` is left out. One with clicks of both kinds is parted between them.
4. The colours of both sides are learnt, and a minimum cut settles the outline along steps in depth and edges in colour. A cell leans to being kept where it stands out, and to its last choice where it has not changed.
5. Each pixel goes with the cell beside it that it is most like.

The window writes a click as `[x, y, z, R, G, B, frame]`: a point in the rig's coordinates and its colour. From the first frame on, and in every camera, it stands for the nearest thing of that colour, and follows it; in its own frame it is exact. `[column, row]` is a pixel of `in` in the first frame, and `[column, row, frame]` one that counts from that frame.)",
      .signatures = {{Kind::depth, Kind::mask}},
      .inputs = {{"guide",
                  {Kind::color},
                  "color",
                  "Its edges and colours part things that touch",
                  Input::Use::guide},
                 {"within", {Kind::mask}, "", "No reading outside it is selected"},
                 {"hint", {Kind::mask}, "", "A rough mask of the subject, as from a network"}},
      .parameters = {clicks("keep", "Things to keep"), clicks("drop", "Things to leave out"),
                     follow_parameter()},
      .prepare = prepare_select,
      .is_object = true,
  };
}

}  // namespace depthscope
