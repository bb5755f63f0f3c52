#include "tests/cuda/probes.h"

#include "cuda/kernel.cuh"

namespace depthscope::cuda {
namespace {

struct Ranks {
  unsigned of[probe_threads];
};

__device__ unsigned pass_left(bool has_barrier) {
  Ranks& ranks = shared<Ranks>();
  ranks.of[thread_rank()] = thread_rank();
  if (has_barrier) __syncthreads();
  return ranks.of[(thread_rank() + 1) % probe_threads];
}

__device__ unsigned warp_sum() {
  unsigned sum = thread_rank();
  for (int step = 1; step < warpSize; step *= 2) {
    const unsigned below = __shfl_up_sync(~0U, sum, step);
    if (thread_rank() % warpSize >= step) sum += below;
  }
  return sum;
}

__device__ unsigned votes() {
  const int vote = thread_rank() % 2 == 1 && thread_rank() < 40;
  return __ballot_sync(~0U, vote) + __syncthreads_count(vote);
}

__device__ unsigned split_barrier() {
  if (thread_rank() < warpSize) {
    __syncthreads();
    return 0;
  }
  __syncthreads();
  return 1;
}

__device__ unsigned result_of(Probe probe, const unsigned* results) {
  switch (probe) {
    case Probe::pass_left: return pass_left(true);
    case Probe::pass_left_without_barrier: return pass_left(false);
    case Probe::warp_sums: return warp_sum();
    case Probe::votes: return votes();
    case Probe::unwritten_shared: return dynamic_shared<unsigned>()[thread_rank()];
    case Probe::split_barrier: return split_barrier();
    case Probe::past_shared: return dynamic_shared<unsigned>()[thread_rank() + 1];
    case Probe::past_allocation: return results[thread_rank() + 1];
    default: return load_quad(View<const unsigned>{results}, 1, 0)[0];
  }
}

__global__ void probe_kernel(Probe probe, unsigned* results) {
  results[thread_rank()] = result_of(probe, results);
}

__global__ void store_kernel(cudaSurfaceObject_t surface, int x_bytes, int y, bool is_wide) {
  if (is_wide) {
    surf2Dwrite(float4{}, surface, x_bytes, y);
  } else {
    surf2Dwrite(1.0F, surface, x_bytes, y);
  }
}

}  // namespace

void launch_probe(Context& context, Probe probe, unsigned* results) {
  const size_t shared_bytes = probe == Probe::read_on_host ? results[0] : sizeof(Ranks);
  launch(context, probe_kernel, {{}, {32, probe_threads / 32}, shared_bytes}, probe, results);
}

void launch_surface_store(Context& context, uint64_t surface, int x_bytes, int y, bool is_wide) {
  launch(context, store_kernel, {}, surface, x_bytes, y, is_wide);
}

}  // namespace depthscope::cuda
