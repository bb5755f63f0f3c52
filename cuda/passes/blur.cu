#include "core/passes/blur.h"
#include "cuda/kernel.cuh"

namespace depthscope::cuda {
namespace {

// A thread takes several pixels of a row, a warp's width apart, which share each weight and each
// turn of the loop. A warp takes a span, and a block the spans of several rows.
constexpr int pixels_each = 4, span = 32 * pixels_each, block_rows = 8;

// Colour or a mask, in fixed point.
template <class Stored>
struct FixedPoint {
  using Pixel = Stored;
  static constexpr int channels = sizeof(Pixel) == 1 ? 1 : 3;

  // 16 bits for each channel. Two cells add up as whole numbers, since no channel can carry.
  using Cell = std::conditional_t<sizeof(Pixel) == 1, uint16_t, uint64_t>;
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
    Cell cell = 0;
    for (int c = 0; c < channels; ++c) cell |= Cell{levels.of[c]} << 16 * c;
    return cell << Blur::fraction_bits;
  }
  [[nodiscard]] __device__ __forceinline__ static Sum weigh(Cell a, const Blur::Axis& axis) {
    Sum sum{};
    add(sum, a, {}, axis, 0);
    return sum;
  }
  __device__ __forceinline__ static void add(Sum& sum, Cell a, Cell b, const Blur::Axis& axis,
                                             int k) {
    for (int c = 0; c < channels; ++c)
      sum.of[c] += Blur::times(static_cast<uint16_t>((a + b) >> 16 * c), axis.fixed_weights[k]);
  }
  [[nodiscard]] __device__ __forceinline__ Cell finish_across(Sum sum, int x) const {
    const int boost = column_boosts[x * sizeof(Pixel)];
    Cell cell = 0;
    for (int c = 0; c < channels; ++c)
      cell |= static_cast<Cell>(Blur::boosted(sum.of[c], boost)) << 16 * c;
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

// The sums around a thread's pixels, the first at `own`, along an axis whose cells are `step`
// apart.
template <class Format>
__device__ __forceinline__ void convolve(const typename Format::Cell* own, int step,
                                         const Blur::Axis& axis,
                                         typename Format::Sum (&sums)[pixels_each]) {
  for (int i = 0; i < pixels_each; ++i) sums[i] = Format::weigh(own[32 * i], axis);
  const auto *before = own, *after = own;
#pragma unroll 2
  for (int k = 1; k <= axis.radius; ++k) {
    before -= step;
    after += step;
    for (int i = 0; i < pixels_each; ++i)
      Format::add(sums[i], before[32 * i], after[32 * i], axis, k);
  }
}

// `out` has whole spans, and `margin` empty rows above and below, so the way down needs no checks.
template <class Format>
__global__ void __launch_bounds__(32 * block_rows)
    across_kernel(Format format, View<const typename Format::Pixel> in, Blur::Axis axis, int margin,
                  View<typename Format::Cell> out) {
  using Cell = typename Format::Cell;
  const int left = blockIdx.x * span, row = thread_y(), length = span + 2 * axis.radius;
  if (row >= out.height) return;
  Cell* line = dynamic_shared<Cell>() + threadIdx.y * length;
  for (int i = threadIdx.x; i < length; i += 32) {
    const int x = left - axis.radius + i, y = row - margin;
    line[i] = in.contains(x, y) ? format.expand(in.at(x, y)) : Cell{};
  }
  __syncwarp();
  typename Format::Sum sums[pixels_each];
  convolve<Format>(line + axis.radius + threadIdx.x, 1, axis, sums);
#pragma unroll
  for (int i = 0; i < pixels_each; ++i) {
    const int x = left + threadIdx.x + 32 * i;
    out.at(x, row) = format.finish_across(sums[i], lesser(x, in.width - 1));
  }
}

template <class Format>
__global__ void __launch_bounds__(32 * block_rows)
    down_kernel(Format format, View<typename Format::Cell> rows, Blur::Axis axis,
                View<const typename Format::Pixel> in, View<const uint8_t> mask, Mixing mixing,
                Output<typename Format::Pixel> out) {
  const int first = blockIdx.x * span + threadIdx.x, y = thread_y();
  if (!out.contains(first, y)) return;
  typename Format::Pixel pixels[pixels_each];
  int levels[pixels_each], any_level = 0;
#pragma unroll
  for (int i = 0; i < pixels_each; ++i) {
    const int x = lesser(first + 32 * i, in.width - 1);
    pixels[i] = in.at(x, y);
    any_level |= levels[i] = mixing.level(mask, x, y);
  }
  typename Format::Sum sums[pixels_each] = {};
  if (any_level != 0) convolve<Format>(&rows.at(first, y + axis.radius), rows.stride, axis, sums);
#pragma unroll
  for (int i = 0; i < pixels_each; ++i) {
    if (first + 32 * i >= in.width) break;
    out.store(first + 32 * i, y,
              levels[i] == 0 ? pixels[i] : format.finish(sums[i], y, pixels[i], levels[i]));
  }
}

template <class Format>
void run_as(Context& context, const Call& call, Format format) {
  using Pixel = typename Format::Pixel;
  using Cell = typename Format::Cell;
  const auto& blur = call.parameters<Blur>();
  const Size size = call.out.size;
  const View<const Pixel> in = call.in[0].as<const Pixel>();
  const Size padded{round_up(size.width, span), size.height + 2 * blur.down.radius};
  const View<Cell> rows = context.scratch_plane<Cell>(padded);
  const Extent tile{span, block_rows}, threads{32, block_rows};
  const size_t lines_bytes = sizeof(Cell) * block_rows * (span + 2 * blur.across.radius);
  launch(context, across_kernel<Format>, tile_grid(padded, tile, threads, lines_bytes), format, in,
         blur.across, blur.down.radius, rows);
  launch(context, down_kernel<Format>, tile_grid(size, tile, threads), format, rows, blur.down, in,
         call.in[1].as<const uint8_t>(), blur.mixing, Output<Pixel>(call));
}

void run_blur(Context& context, Calls calls) {
  const Call& call = calls[0];
  const int16_t *columns = call.table<int16_t>(0), *rows = call.table<int16_t>(1);
  switch (call.out.kind) {
    case Kind::color: return run_as(context, call, FixedPoint<Rgba>{columns, rows});
    case Kind::mask: return run_as(context, call, FixedPoint<uint8_t>{columns, rows});
    default: return run_as(context, call, FloatingPoint{call.out.kind == Kind::depth});
  }
}

}  // namespace

void add_blur(Kernels& kernels) { kernels.add({"blur"}, run_blur); }

}  // namespace depthscope::cuda
