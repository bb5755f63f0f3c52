#include "core/passes/follow.h"
#include "core/passes/temporal.h"
#include "cuda/each_pixel.cuh"
#include "cuda/ingest.cuh"

namespace depthscope::cuda {
namespace {

// A block takes a tile of 64 by 32 pixels, and each thread two quads of it, one above the other.
constexpr int tile_quads = 16, tile_rows = 32;
constexpr int thread_rows = 16, rows_each = tile_rows / thread_rows;
constexpr int block_threads = tile_quads * thread_rows;

// A tally is a sum of changes, with the count of pixels that have both readings in its top bits.
// Both fit along one row of a window.
using Tallies = Quad<uint32_t>;
constexpr int count_shift = 26;
static_assert((2 * Temporal::max_radius + 1) * Temporal::fixed_cap < 1 << count_shift);

// The tile with the border that its windows reach into.
struct Apron {
  int radius;

  [[nodiscard]] DS_PIXEL int side_quads() const { return divide_up(radius, 4); }
  [[nodiscard]] DS_PIXEL int quads() const { return tile_quads + 2 * side_quads(); }
  [[nodiscard]] DS_PIXEL int rows() const { return tile_rows + 2 * radius; }
  [[nodiscard]] DS_PIXEL int border_count() const {
    return quads() * rows() - tile_quads * tile_rows;
  }
  // Numbers the border's quads: the bands above and below, then the sides.
  [[nodiscard]] DS_PIXEL Extent border_quad(int index) const {
    const int in_bands = 2 * radius * quads();
    if (index < in_bands) {
      const int row = index / quads();
      return {index % quads(), row < radius ? row : row + tile_rows};
    }
    const int across = 2 * side_quads(), quad = (index - in_bands) % across;
    return {quad < side_quads() ? quad : quad + tile_quads, radius + (index - in_bands) / across};
  }
  [[nodiscard]] size_t shared_bytes() const {
    return sizeof(Tallies) * rows() * (quads() + tile_quads);
  }
};

struct History {
  View<const float> previous;
  View<const uint8_t> held_before;
  View<uint8_t> held_after;
};

// Four pixels in this frame and the last. Off the image they have no readings.
struct Readings {
  Quad<float> current{}, previous{};

  [[nodiscard]] __device__ __forceinline__ Tallies tallies() const {
    Tallies result;
    for (int lane = 0; lane < 4; ++lane) {
      const uint32_t count = Temporal::both_read(current[lane], previous[lane]) ? 1 : 0;
      result[lane] = (count << count_shift) + Temporal::change(current[lane], previous[lane]);
    }
    return result;
  }
};

// The loads for a quad, with no branch or store that would make the next ones wait for them. Off
// the image they are of the nearest quad.
template <class Depth>
__device__ __forceinline__ Readings fetch(const Depth& depth, View<const float> previous,
                                          Extent at) {
  const int x = clamped(at.x, 0, (previous.width - 1) & ~3),
            y = clamped(at.y, 0, previous.height - 1);
  const Quad<float> before = load_quad(previous, x, y);
  return {depth.metres(x, y), before};
}

template <class Depth>
__device__ __forceinline__ Readings finish(const Depth& depth, View<const float> previous,
                                           Extent at, Readings readings, bool owns) {
  if (!previous.contains(at.x, at.y)) return {};
  readings.current = depth.finish(readings.current, at.x, at.y, owns);
  for (int lane = 1; lane < 4; ++lane) {
    if (at.x + lane >= previous.width) readings.current[lane] = 0;
  }
  return readings;
}

// The sums along the row for the quad at `centre`. Whole quads are read and then masked, since
// single values four apart would meet in the same banks of shared memory.
__device__ __forceinline__ Tallies sum_across(const Tallies* centre, Apron apron) {
  Tallies sums{};
  for (int quad = -apron.side_quads(); quad <= apron.side_quads(); ++quad) {
    const Tallies tallies = centre[quad];
    for (int from = 0; from < 4; ++from) {
      for (int to = 0; to < 4; ++to) {
        if (abs(4 * quad + from - to) <= apron.radius) sums[to] += tallies[from];
      }
    }
  }
  return sums;
}

// Sums down the window whose first row is `top`, and blends the steady pixels.
__device__ __forceinline__ Quad<float> steady(const Temporal& temporal, const Readings& readings,
                                              const Tallies* top) {
  Tallies totals{}, counts{};
  for (int row = 0; row <= 2 * temporal.radius; ++row) {
    const Tallies sums = top[row * tile_quads];
    for (int lane = 0; lane < 4; ++lane) {
      totals[lane] += sums[lane];
      counts[lane] += sums[lane] >> count_shift;
    }
  }
  Quad<float> result;
  for (int lane = 0; lane < 4; ++lane) {
    // The counts may have wrapped the total round; taking them out again undoes that.
    const uint32_t change = totals[lane] - (counts[lane] << count_shift);
    result[lane] =
        temporal.steadied(readings.current[lane], readings.previous[lane], change, counts[lane]);
  }
  return result;
}

__device__ __forceinline__ void hold(const Temporal& temporal, const Readings& readings,
                                     const History& history, int x, int y, Quad<float>& result) {
  Quad<uint8_t> held = load_quad(history.held_before, x, y);
  for (int lane = 0; lane < 4; ++lane) {
    if (temporal.holds(readings.current[lane], held[lane])) result[lane] = readings.previous[lane];
    held[lane] = temporal.held_after(readings.current[lane], held[lane]);
  }
  store_quad(history.held_after, x, y, held);
}

// The default radius on 16-bit depth has a kernel of its own, whose loops unroll.
constexpr int usual_radius = 2;

template <class Depth, bool IsUsual>
__global__ void __launch_bounds__(block_threads, 4)
    temporal_kernel(Depth depth, History history, Temporal temporal, Output<float> out) {
  if constexpr (IsUsual) {
    temporal.radius = usual_radius;
    depth.assume_16_bits();
  }
  const Apron apron{temporal.radius};
  Tallies* tallies = dynamic_shared<Tallies>();
  Tallies* row_sums = tallies + apron.rows() * apron.quads();
  const int left = blockIdx.x * 4 * tile_quads, top = blockIdx.y * tile_rows;
  const int quad = threadIdx.x, x = left + 4 * quad;
  Tallies* column = tallies + apron.side_quads() + quad;

  const auto own_pixel = [&](int part) {
    return Extent{x, top + static_cast<int>(threadIdx.y) + part * thread_rows};
  };
  Readings own[rows_each];
#pragma unroll
  for (int part = 0; part < rows_each; ++part)
    own[part] = fetch(depth, history.previous, own_pixel(part));
#pragma unroll 1
  for (int index = thread_rank(); index < apron.border_count(); index += block_threads) {
    const Extent at = apron.border_quad(index);
    const Extent pixel{left + 4 * (at.x - apron.side_quads()), top + at.y - apron.radius};
    tallies[at.y * apron.quads() + at.x] =
        finish(depth, history.previous, pixel, fetch(depth, history.previous, pixel), false)
            .tallies();
  }
#pragma unroll
  for (int part = 0; part < rows_each; ++part) {
    own[part] = finish(depth, history.previous, own_pixel(part), own[part], true);
    column[(apron.radius + threadIdx.y + part * thread_rows) * apron.quads()] = own[part].tallies();
  }
  __syncthreads();

  for (int row = threadIdx.y; row < apron.rows(); row += thread_rows) {
    row_sums[row * tile_quads + quad] = sum_across(column + row * apron.quads(), apron);
  }
  __syncthreads();

#pragma unroll
  for (int part = 0; part < rows_each; ++part) {
    const int row = threadIdx.y + part * thread_rows, y = top + row;
    if (!out.contains(x, y)) continue;
    Quad<float> result = steady(temporal, own[part], row_sums + row * tile_quads + quad);
    if (temporal.hold > 0) hold(temporal, own[part], history, x, y, result);
    out.store(x, y, result);
  }
}

template <bool IsUsual, class Depth>
void temporal_on(Context& context, const Depth& depth, const Call& call) {
  const auto& temporal = call.parameters<Temporal>();
  const History history{call.before[0].as<const float>(), call.before[1].as<const uint8_t>(),
                        call.after[1].as<uint8_t>()};
  const Grid grid = tile_grid(call.out.size, {4 * tile_quads, tile_rows}, {tile_quads, thread_rows},
                              Apron{temporal.radius}.shared_bytes());
  launch(context, temporal_kernel<Depth, IsUsual>, grid, depth, history, temporal,
         Output<float>(call));
}

void run_temporal(Context& context, Calls calls) {
  temporal_on<false>(context, StoredDepth{calls[0].in[0].as<const float>()},
                     with_history_followed(PixelLoops(context, calls[0]), calls[0]));
}

void run_from_raw(Context& context, Calls calls) {
  const IngestedDepth depth(calls.first(calls.size() - 1));
  const Call& call = calls.back();
  if (depth.has_16_bits() && call.parameters<Temporal>().radius == usual_radius) {
    temporal_on<true>(context, depth, call);
  } else {
    temporal_on<false>(context, depth, call);
  }
}

}  // namespace

void add_temporal(Kernels& kernels) {
  kernels.add({"temporal"}, run_temporal);
  kernels.add({"ingest_depth", "temporal"}, run_from_raw);
  kernels.add({"ingest_depth", "scale_offset", "temporal"}, run_from_raw);
}

}  // namespace depthscope::cuda
