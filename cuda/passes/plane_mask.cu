#include "core/passes/plane_mask.h"
#include "cuda/each_pixel.cuh"

namespace depthscope::cuda {
namespace {

constexpr int block_warps = 8, fit_threads = 32 * block_warps;

struct Fit {
  PlaneMask pass;
  View<const float> in;
  Rays rays;
  Vec3* samples;
  int* best_rank;
  Ground* ground;
};

__global__ void sample_kernel(Fit fit) {
  fit.samples[thread_x()] = PlaneMask::sample(thread_x(), fit.in, fit.rays);
  if (thread_x() == 0) *fit.best_rank = 0;
}

// A warp for each guess.
__global__ void score_kernel(Fit fit) {
  const Ground guess = fit.pass.guess(thread_y(), fit.in, fit.rays);
  if (!guess.exists()) return;
  int score = 0;
  for (int i = thread_x(); i < PlaneMask::samples; i += 32)
    score += fit.pass.vote(guess.height(fit.samples[i]));
  for (int step = 16; step > 0; step /= 2) score += __shfl_xor_sync(~0U, score, step);
  if (thread_x() == 0) atomicMax(fit.best_rank, PlaneMask::rank(thread_y(), score));
}

// One block, whose threads all follow the same plane.
__global__ void refit_kernel(Fit fit) {
  auto& parts = shared<PlaneSums[fit_threads]>();
  const int own = thread_x();
  Ground ground = fit.pass.winner(*fit.best_rank, fit.in, fit.rays);
  for (int round = 0; round < PlaneMask::refits && ground.exists(); ++round) {
    PlaneSums sums{};
    for (int i = own; i < PlaneMask::samples; i += fit_threads) {
      if (fit.pass.is_on(ground.height(fit.samples[i]))) sums.add(fit.samples[i]);
    }
    parts[own] = sums;
    __syncthreads();
    if (own < PlaneSums::term_count) {
      for (int part = 1; part < fit_threads; ++part) parts[0].of[own] += parts[part].of[own];
    }
    __syncthreads();
    ground = parts[0].solve();
    __syncthreads();
  }
  if (own == 0) *fit.ground = ground;
}

void run_plane_mask(Context& context, Calls calls) {
  const Call& call = calls[0];
  const Fit fit{call.parameters<PlaneMask>(),
                call.in[0].as<const float>(),
                {call.table<float>(), call.out.size},
                context.scratch<Vec3>(PlaneMask::samples),
                context.scratch<int>(1),
                context.scratch<Ground>(1)};
  static_assert(PlaneMask::samples % fit_threads == 0 && PlaneMask::guesses % block_warps == 0);
  launch(context, sample_kernel, {{PlaneMask::samples / fit_threads}, {fit_threads}}, fit);
  launch(context, score_kernel, {{1, PlaneMask::guesses / block_warps}, {32, block_warps}}, fit);
  launch(context, refit_kernel, {{1}, {fit_threads}}, fit);
  const Ground* ground = fit.ground;
  map_pixels(context, Output<uint8_t>(call), fit.pass, fit.in, fit.rays.across(), fit.rays.down(),
             ground);
}

}  // namespace

void add_plane_mask(Kernels& kernels) { kernels.add({"plane_mask"}, run_plane_mask); }

}  // namespace depthscope::cuda
