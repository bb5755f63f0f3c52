#pragma once

#include "cuda/context.h"

// Small kernels, sound or with a planted fault, that show what the shim notices.
namespace depthscope::cuda {

inline constexpr int probe_threads = 96;

enum class Probe {
  pass_left,  // each thread gets its right neighbour's rank through shared memory
  pass_left_without_barrier,
  warp_sums,  // each thread gets the sum of the ranks up to its own in its warp
  votes,      // the ballot of odd ranks below 40, plus the block's count of them
  unwritten_shared,
  split_barrier,
  past_shared,
  past_allocation,
  misaligned_quad,
  read_on_host,
};

// Runs one block, whose threads each write one of `results`.
void launch_probe(Context& context, Probe probe, unsigned* results);

// Stores one texel, with no check.
void launch_surface_store(Context& context, uint64_t surface, int x_bytes, int y, bool is_wide);

}  // namespace depthscope::cuda
