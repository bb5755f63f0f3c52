#include "core/passes/normals.h"

#include "core/passes/tolerance_setup.h"

namespace depthscope {
namespace {

void prepare_normals(StepSetup& step) {
  step.set_parameters(Normals{step.integer("radius"), read_slant(step)});
  step.add_ray_table(step.in().camera);
}

}  // namespace

Pass declare_normals() {
  return {
      .type = "normals",
      .group = group::depth,
      .help = "Gives the direction that each surface faces, as a normal map",
      .definition = with_slant_defined(
          R"(Readings become points through the full lens model. The normal is the cross product of the differences between the points `radius` pixels either side, along the row and down the column, made of unit length and turned to face the camera. The pixel's own point replaces any of the four that is a hole or differs in depth by more than `radius*limit`, so no normal spans an edge.

R, G and B are `floor(128 + 127.5*n)` for the parts of the normal that point right, up and towards the camera, as in an OpenGL normal map. A pixel with no reading or no normal is black.)"),
      .signatures = {{Kind::depth, Kind::color}},
      .parameters =
          {
              parameter::integer("radius", 3, {1, Normals::max_radius},
                                 "A longer reach evens out noise and rounds off creases")
                  .in("px"),
              slant_parameter(86, "A surface turned further from the camera is taken for an edge"),
          },
      .initial_out = "normals",
      .prepare = prepare_normals,
  };
}

}  // namespace depthscope
