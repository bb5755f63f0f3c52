#include "core/passes/blur.h"
#include "cuda/kernel.cuh"

namespace depthscope::cuda {
namespace {

constexpr int row_threads = 256;

// Colour or a mask, in fixed point.
template <class Stored>
struct FixedPoint {
  using Pixel = Stored;
  static constexpr int channels = sizeof(Pixel) == 1 ? 1 : 3;

  struct alignas(2 * sizeof(Pixel)) Cell {
    int16_t of[sizeof(Pixel)];
  };
  struct Levels {
    uint8_t of[sizeof(Pixel)];
  };
  struct Sum {
    int of[channels];
  };

  const int16_t* column_boosts;
  const int16_t* row_boosts;

  [[nodiscard]] __device__ __forceinline__ Cell expand(Pixel pixel) const {
    const auto levels = detail::same_bits<Levels>(pixel);
    Cell cell{};
    for (int c = 0; c < channels; ++c) cell.of[c] = levels.of[c] << Blur::fraction_bits;
    return cell;
  }
  [[nodiscard]] __device__ __forceinline__ static Sum weigh(Cell a, const Blur::Axis& axis) {
    Sum sum{};
    add(sum, a, {}, axis, 0);
    return sum;
  }
  __device__ __forceinline__ static void add(Sum& sum, Cell a, Cell b, const Blur::Axis& axis,
                                             int k) {
    for (int c = 0; c < channels; ++c)
      sum.of[c] += Blur::times(a.of[c] + b.of[c], axis.fixed_weights[k]);
  }
  [[nodiscard]] __device__ __forceinline__ Cell finish_across(Sum sum, int x) const {
    const int boost = column_boosts[x * sizeof(Pixel)];
    Cell cell{};
    for (int c = 0; c < channels; ++c) cell.of[c] = Blur::boosted(sum.of[c], boost);
    return cell;
  }
  [[nodiscard]] __device__ __forceinline__ Pixel finish(Sum sum, int y, Pixel in, int level) const {
    auto levels = detail::same_bits<Levels>(in);
    for (int c = 0; c < channels; ++c)
      levels.of[c] = Blur::mix(levels.of[c], Blur::boosted(sum.of[c], row_boosts[y]), level);
    return detail::same_bits<Pixel>(levels);
  }
};

// Depth or a field, beside the weight of the pixels present.
struct FloatingPoint {
  using Pixel = float;
  struct alignas(8) Cell {
    float value, weight;
  };
  using Sum = Cell;

  bool has_holes;

  [[nodiscard]] __device__ __forceinline__ bool is_present(float pixel) const {
    return !has_holes || pixel > 0;
  }
  [[nodiscard]] __device__ __forceinline__ Cell expand(float pixel) const {
    return {pixel, is_present(pixel) ? 1.0F : 0.0F};
  }
  [[nodiscard]] __device__ __forceinline__ static Sum weigh(Cell a, const Blur::Axis& axis) {
    return {a.value * axis.weights[0], a.weight * axis.weights[0]};
  }
  __device__ __forceinline__ static void add(Sum& sum, Cell a, Cell b, const Blur::Axis& axis,
                                             int k) {
    sum.value += (a.value + b.value) * axis.weights[k];
    sum.weight += (a.weight + b.weight) * axis.weights[k];
  }
  [[nodiscard]] __device__ __forceinline__ Cell finish_across(Sum sum, int /*x*/) const {
    return sum;
  }
  [[nodiscard]] __device__ __forceinline__ float finish(Sum sum, int /*y*/, float in,
                                                        int level) const {
    return is_present(in) ? Mixing::mix(in, sum.value / sum.weight, level) : 0;
  }
};

template <class Format>
__global__ void __launch_bounds__(row_threads)
    across_kernel(Format format, View<const typename Format::Pixel> in, Blur::Axis axis,
                  View<typename Format::Cell> out) {
  using Cell = typename Format::Cell;
  Cell* line = dynamic_shared<Cell>();
  const int x = thread_x(), y = blockIdx.y, start = blockIdx.x * row_threads - axis.radius;
  for (int i = threadIdx.x; i < row_threads + 2 * axis.radius; i += row_threads)
    line[i] = in.contains(start + i, y) ? format.expand(in.at(start + i, y)) : Cell{};
  __syncthreads();
  if (x >= in.width) return;
  const Cell* own = line + threadIdx.x + axis.radius;
  auto sum = Format::weigh(*own, axis);
  for (int k = 1; k <= axis.radius; ++k) Format::add(sum, own[-k], own[k], axis, k);
  out.at(x, y) = format.finish_across(sum, x);
}

template <class Format>
__global__ void down_kernel(Format format, View<typename Format::Cell> rows, Blur::Axis axis,
                            View<const typename Format::Pixel> in, View<const uint8_t> mask,
                            Mixing mixing, Output<typename Format::Pixel> out) {
  using Cell = typename Format::Cell;
  const int x = thread_x(), y = thread_y();
  if (!out.contains(x, y)) return;
  const int level = mixing.level(mask, x, y);
  if (level == 0) return out.store(x, y, in.at(x, y));
  auto sum = Format::weigh(rows.at(x, y), axis);
  for (int k = 1; k <= axis.radius; ++k)
    Format::add(sum, y >= k ? rows.at(x, y - k) : Cell{},
                y + k < rows.height ? rows.at(x, y + k) : Cell{}, axis, k);
  out.store(x, y, format.finish(sum, y, in.at(x, y), level));
}

template <class Format>
void run_as(Context& context, const Call& call, Format format) {
  using Pixel = typename Format::Pixel;
  using Cell = typename Format::Cell;
  const auto& blur = call.parameters<Blur>();
  const Size size = call.out.size;
  const View<const Pixel> in = call.in[0].as<const Pixel>();
  const View<Cell> rows = context.scratch_plane<Cell>(size);
  const size_t line_bytes = sizeof(Cell) * (row_threads + 2 * blur.across.radius);
  launch(context, across_kernel<Format>,
         tile_grid(size, {row_threads, 1}, {row_threads, 1}, line_bytes), format, in, blur.across,
         rows);
  launch(context, down_kernel<Format>, tile_grid(size, {32, 16}, {32, 16}), format, rows, blur.down,
         in, call.in[1].as<const uint8_t>(), blur.mixing, Output<Pixel>(call));
}

void run(Context& context, Calls calls) {
  const Call& call = calls[0];
  const int16_t *columns = call.table<int16_t>(0), *rows = call.table<int16_t>(1);
  switch (call.out.kind) {
    case Kind::color: return run_as(context, call, FixedPoint<Rgba>{columns, rows});
    case Kind::mask: return run_as(context, call, FixedPoint<uint8_t>{columns, rows});
    default: return run_as(context, call, FloatingPoint{call.out.kind == Kind::depth});
  }
}

}  // namespace

void add_blur(Kernels& kernels) { kernels.add({"blur"}, run); }

}  // namespace depthscope::cuda
