#include "core/passes/plane_mask.h"

#include <numbers>

#include "core/step_setup.h"

namespace depthscope {
namespace {

void prepare_plane_mask(StepSetup& step) {
  const Camera& camera = step.in().camera;
  const Vec3 up = camera.to_rig.inverse().rotate(step.vec3("up"));
  if (dot(up, up) == 0) fail("up must be a direction, such as [0, -1, 0], and not all zeros");
  const bool is_floor = step.choice<PlaneMask::Surface>("surface") == PlaneMask::Surface::floor;
  step.set_parameters(PlaneMask{up * (1 / std::sqrt(dot(up, up))),
                                std::cos(step.real("max_tilt") * std::numbers::pi_v<float> / 180),
                                step.real("tolerance"), is_floor ? 4 : 0, step.real("min_height"),
                                step.real("max_height")});
  step.add_ray_table(camera);
}

}  // namespace

Ground fit_ground(const PassEntry& entry, View<const float> depth, const Camera& camera) {
  const PlaneInfo input{Kind::depth, camera};
  PlaneInfo output = input;
  Step step;
  const Loaders no_files;
  StepSetup setup(entry, {}, {&input}, no_files, step, output);
  prepare_plane_mask(setup);
  PlaneMask pass{};
  std::memcpy(&pass, step.parameters.data(), sizeof pass);

  // The fit reads only its grid, so a picture of that alone spares the other pixels' rays.
  constexpr int columns = PlaneMask::columns, rows = PlaneMask::rows, count = PlaneMask::samples;
  static_assert(columns % row_padding == 0);
  std::vector<float> readings(count), table(2 * count);
  for (int i = 0; i < count; ++i) {
    const int x = PlaneMask::column_of(i, depth.width), y = PlaneMask::row_of(i, depth.height);
    const Vec2 ray = camera.ray({static_cast<float>(x), static_cast<float>(y)});
    readings[i] = depth.at(x, y);
    table[i] = ray.x;
    table[count + i] = ray.y;
  }
  const View<const float> grid{readings.data(), columns, rows, columns};
  const Rays rays{table.data(), {columns, rows}};
  std::vector<Vec3> points(count);
  for (int i = 0; i < count; ++i) points[i] = PlaneMask::sample(i, grid, rays);

  int best_rank = 0;
  for (int index = 0; index < PlaneMask::guesses; ++index) {
    const Ground guess = pass.guess(index, grid, rays);
    if (!guess.exists()) continue;
    int score = 0;
    for (const Vec3 point : points) score += pass.vote(guess.height(point));
    best_rank = std::max(best_rank, PlaneMask::rank(index, score));
  }
  Ground ground = pass.winner(best_rank, grid, rays);
  for (int round = 0; round < PlaneMask::refits && ground.exists(); ++round) {
    PlaneSums sums{};
    for (const Vec3 point : points)
      if (pass.is_on(ground.height(point))) sums.add(point);
    ground = sums.solve();
  }
  return ground;
}

Pass declare_plane_mask() {
  using namespace parameter;
  return {
      .type = "plane_mask",
      .group = group::masks,
      .help = "Finds the floor or a table, and selects by height above it",
      .definition =
          R"(255 for a reading whose height above the plane is from `min_height` to `max_height`. Heights are positive on the camera's side; a range around 0 selects the plane itself. The plane is fitted to each frame by itself, so the camera may move:

1. The readings on a grid of 64 by 48 become points, through the full lens model.
2. 512 fixed triples of nearby grid points each propose a plane. Those whose normal is more than `max_tilt` from `up` are dropped.
3. A plane scores 1 for each point within `tolerance` of it. For `floor` it also loses 4 for each point more than 5 tolerances beneath it. The best wins (of equals, the first), if it scores 61 or more.
4. Three times, it is refitted to the points within `tolerance`, by least squares of 1/z against x/z and y/z.

Where no plane is found, every reading counts as 1 m high.)",
      .signatures = {{Kind::depth, Kind::mask}},
      .parameters =
          {
              choice("surface", "floor", {"floor", "table"},
                     "A floor has nothing beneath it; a table is the largest level surface"),
              real("min_height", 0.05F, any_metres, "The least height that is selected")
                  .in("m")
                  .slides(-0.2F, 2),
              real("max_height", 3, any_metres, "The greatest height that is selected")
                  .in("m")
                  .slides(0, 3),
              real("tolerance", 0.02F, positive_metres, "How far the plane's own points may stray")
                  .in("m")
                  .slides(0.002F, 0.1F),
              reals("up", {0, -1, 0}, {-1000, 1000}, "Roughly which way is up, in the world")
                  .of({"x", "y", "z"})
                  .slides(-1, 1),
              real("max_tilt", 60, {0, 180}, "How far the plane's normal may be from `up`")
                  .in("degrees"),
          },
      .prepare = prepare_plane_mask,
  };
}

}  // namespace depthscope
