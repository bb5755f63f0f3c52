#include "core/passes/plane_mask.h"
#include "cpu/each_pixel-inl.h"
#include "cpu/points-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

// The grid's points, a coordinate at a time.
struct Samples {
  float x[PlaneMask::samples], y[PlaneMask::samples], z[PlaneMask::samples];

  [[nodiscard]] Vec3 at(int i) const { return {x[i], y[i], z[i]}; }
};

HWY_INLINE Floats heights(const Ground& ground, const Points& points) {
  return dot(ground.normal, points) + splat(ground.offset);
}

int score(const PlaneMask& pass, const Ground ground, const Samples& samples) {
  const Floats tolerance = splat(pass.tolerance_m), beneath = splat(pass.beneath_m());
  Ints on = Zero(i32), under = Zero(i32);
  for (int i = 0; i < PlaneMask::samples; i += lanes) {
    const Floats height =
        heights(ground, {load(samples.x + i), load(samples.y + i), load(samples.z + i)});
    on = on - BitCast(i32, VecFromMask(f32, Le(Abs(height), tolerance)));
    under = under - BitCast(i32, VecFromMask(f32, Lt(height, beneath)));
  }
  return GetLane(SumOfLanes(i32, on - under * Set(i32, pass.beneath_cost)));
}

Ground fit(const PlaneMask& pass, const View<const float> in, const Rays rays,
           Workspace& workspace) {
  Samples& samples = *workspace.take<Samples>(1);
  int* ranks = workspace.take<int>(PlaneMask::guesses);
  for (int i = 0; i < PlaneMask::samples; ++i) {
    const Vec3 point = PlaneMask::sample(i, in, rays);
    samples.x[i] = point.x, samples.y[i] = point.y, samples.z[i] = point.z;
  }
  for_rows(PlaneMask::guesses, [&](int index, int /*worker*/) {
    const Ground guess = pass.guess(index, in, rays);
    ranks[index] = guess.exists() ? PlaneMask::rank(index, score(pass, guess, samples)) : 0;
  });
  Ground ground = pass.winner(*std::max_element(ranks, ranks + PlaneMask::guesses), in, rays);
  for (int round = 0; round < PlaneMask::refits && ground.exists(); ++round) {
    PlaneSums sums{};
    for (int i = 0; i < PlaneMask::samples; ++i)
      if (pass.is_on(ground.height(samples.at(i)))) sums.add(samples.at(i));
    ground = sums.solve();
  }
  return ground;
}

void run_plane_mask(Calls calls, Workspace& workspace) {
  const Call& call = calls[0];
  const auto& pass = call.parameters<PlaneMask>();
  const auto in = call.in[0].as<const float>();
  const Rays rays{call.table<float>(), call.out.size};
  const Ground ground = fit(pass, in, rays, workspace);
  PixelLoops(call, workspace).map_pixels(pass, in, rays.across(), rays.down(), &ground);
}

void add_plane_mask(Kernels& kernels) { kernels.add({"plane_mask"}, run_plane_mask); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(plane_mask)
#endif
