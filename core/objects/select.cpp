#include "core/passes/follow_setup.h"

namespace depthscope {
Pass declare_select() {
  using namespace parameter;
  return {.type = "select",
          .group = group::masks,
          .help = "Selects the subject, or the things that you click, and follows them",
          .definition = "-",
          .signatures = {{Kind::depth, Kind::mask}},
          .inputs = {{"guide",
                      {Kind::color},
                      "color",
                      "Its edges and colours part things that touch",
                      Input::Use::guide},
                     {"within", {Kind::mask}, "", "Nothing outside it is selected"},
                     {"hint", {Kind::mask}, "", "A rough mask of the subject, as from a network"}},
          .parameters = {clicks("keep", "Things to keep"), clicks("drop", "Things to leave out"),
                         follow_parameter()},
          .prepare = [](StepSetup&) { fail("not made yet"); },
          .is_object = true};
}
}  // namespace depthscope
