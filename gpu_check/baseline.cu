#include "gpu_check/baseline.h"

#include "cuda/kernel.cuh"

namespace depthscope::gpu_check {
namespace {

using cuda::thread_x;
using cuda::thread_y;

__global__ void plain_depth(RawView raw, uint16_t invalid, View<float> out) {
  const int x = thread_x(), y = thread_y();
  if (!out.contains(x, y)) return;
  const uint16_t stored = reinterpret_cast<const uint16_t*>(raw.row(y))[x];
  out.at(x, y) = ingest_depth(stored, invalid, raw.format.metres_per_unit);
}

__global__ void plain_color(RawView raw, View<Rgba> out) {
  const int x = thread_x(), y = thread_y();
  if (!out.contains(x, y)) return;
  out.at(x, y) = ingest_color(reinterpret_cast<const uint8_t*>(raw.row(y)) + 3 * x, Channels::rgb);
}

__global__ void plain_scale_offset(View<float> in, ScaleOffset scale_offset, View<float> out) {
  const int x = thread_x(), y = thread_y();
  if (out.contains(x, y)) out.at(x, y) = scale_offset.apply(in.at(x, y));
}

__global__ void plain_temporal(View<float> current, View<float> previous, Temporal temporal,
                               View<float> out) {
  const int x = thread_x(), y = thread_y();
  if (!out.contains(x, y)) return;
  int32_t change = 0, count = 0;
  for (int v = y - temporal.radius; v <= y + temporal.radius; ++v) {
    for (int u = x - temporal.radius; u <= x + temporal.radius; ++u) {
      if (!out.contains(u, v)) continue;
      change += Temporal::change(current.at(u, v), previous.at(u, v));
      count += Temporal::both_read(current.at(u, v), previous.at(u, v)) ? 1 : 0;
    }
  }
  out.at(x, y) = temporal.steadied(current.at(x, y), previous.at(x, y), change, count);
}

}  // namespace

void launch_baseline(cuda::Context& context, const Baseline& b) {
  const cuda::Grid grid = cuda::pixel_grid(b.raw_depth.size);
  cuda::launch(context, plain_depth, grid, b.raw_depth,
               invalid_sample<uint16_t>(b.raw_depth.format), b.metres);
  cuda::launch(context, plain_color, grid, b.raw_color, b.color);
  cuda::launch(context, plain_scale_offset, grid, b.metres, b.scale_offset, b.scaled);
  cuda::launch(context, plain_temporal, grid, b.scaled, b.previous, b.temporal, b.steady);
}

}  // namespace depthscope::gpu_check
