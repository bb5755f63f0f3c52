#include "core/passes/masks.h"
#include "core/passes/sdf.h"
#include "cuda/kernel.cuh"

namespace depthscope::cuda {
namespace {

// The exact transform has two parts. A pixel's `gap` is its distance to the other side within its
// column, found by counting bits. Its squared distance is the least dx² + gap² along its row,
// taking a gap of 0 for pixels of the other side.

constexpr int row_threads = 256;
// The least gaps of this many columns let a search pass over them all.
constexpr int chunk = 32;

// One word for each 32 rows of a column, with a bit for each pixel that is inside.
__global__ void pack_kernel(View<const uint8_t> mask, View<unsigned> packed) {
  const int x = 4 * thread_x(), band = thread_y();
  if (!packed.contains(x, band)) return;
  Quad<unsigned> words{};
#pragma unroll 8
  for (int bit = 0; bit < 32; ++bit) {
    // Repeating the last row adds no outline.
    const Quad<uint8_t> levels = load_quad(mask, x, lesser(32 * band + bit, mask.height - 1));
    for (int lane = 0; lane < 4; ++lane) words[lane] |= (levels[lane] >> 7U) << bit;
  }
  store_quad(packed, x, band, words);
}

// Negative inside.
__device__ __forceinline__ int signed_gap(View<unsigned> packed, int x, int y, int cap) {
  const int band = y / 32, bit = y % 32;
  const unsigned own = packed.at(x, band), side = (own >> bit & 1) != 0 ? ~0U : 0;
  int gap = cap;
  unsigned others = (own ^ side) & (~0U >> (31 - bit));
  for (int at = band; others != 0 || (at > 0 && y - 32 * at + 1 < gap);) {
    if (others != 0) {
      gap = lesser(gap, y - (32 * at + 31 - __clz(others)));
      break;
    }
    others = packed.at(x, --at) ^ side;
  }
  others = (own ^ side) & (~0U << bit);
  for (int at = band; others != 0 || (at + 1 < packed.height && 32 * (at + 1) - y < gap);) {
    if (others != 0) {
      gap = lesser(gap, 32 * at + __ffs(others) - 1 - y);
      break;
    }
    others = packed.at(x, ++at) ^ side;
  }
  return side != 0 ? -gap : gap;
}

// A row in shared memory.
struct Row {
  int width;
  int16_t* gaps;

  [[nodiscard]] DS_PIXEL int chunks() const { return divide_up(width, chunk); }
  [[nodiscard]] DS_PIXEL size_t bytes() const { return sizeof(int16_t) * chunks() * (chunk + 2); }
  // For pixels outside (`sign` 1) or inside (-1).
  [[nodiscard]] DS_PIXEL int16_t* least_gaps(int sign) const {
    return gaps + chunks() * (sign > 0 ? chunk : chunk + 1);
  }

  __device__ __forceinline__ void summarise(int index) const {
    int low = max_image_side, high = -max_image_side;
    for (int i = 0; i < chunk; ++i) {
      // Each thread starts at another column, to keep to its own bank.
      const int gap = gaps[lesser(index * chunk + (i + index) % chunk, width - 1)];
      low = lesser(low, gap);
      high = greater(high, gap);
    }
    least_gaps(1)[index] = static_cast<int16_t>(greater(low, 0));
    least_gaps(-1)[index] = static_cast<int16_t>(greater(-high, 0));
  }

  template <int Way>
  [[nodiscard]] __device__ __forceinline__ int search(int x, int sign, int best) const {
    const int16_t* least = least_gaps(sign);
    for (int at = x + Way; at >= 0 && at < width;) {
      const int across = (at - x) * (at - x), bound = least[at / chunk];
      if (across >= best) break;
      if (across + bound * bound >= best) {
        at = Way > 0 ? (at | (chunk - 1)) + 1 : (at & -chunk) - 1;
        continue;
      }
      const int gap = greater(sign * gaps[at], 0);
      best = lesser(best, across + gap * gap);
      at += Way;
    }
    return best;
  }
};

// A block for each row. `field` or `matte` may go nowhere.
__global__ void __launch_bounds__(row_threads)
    distances_kernel(View<unsigned> packed, Sdf sdf, Output<float> field, Feather feather,
                     Output<uint8_t> matte) {
  const Row row{packed.width, dynamic_shared<int16_t>()};
  const int y = blockIdx.y;
  for (int x = threadIdx.x; x < row.width; x += row_threads)
    row.gaps[x] = static_cast<int16_t>(signed_gap(packed, x, y, sdf.cap()));
  __syncthreads();
  for (int index = threadIdx.x; index < row.chunks(); index += row_threads) row.summarise(index);
  __syncthreads();
  for (int x = threadIdx.x; x < row.width; x += row_threads) {
    const int gap = row.gaps[x], sign = gap < 0 ? -1 : 1;
    const float distance =
        sign * sdf.distance(row.search<1>(x, sign, row.search<-1>(x, sign, gap * gap)));
    field.store(x, y, distance);
    matte.store(x, y, feather.apply(distance));
  }
}

void run_sdf(Context& context, Calls calls) {
  const Call& call = calls[0];
  const Size size = call.in[0].size, bands{size.width, divide_up(size.height, 32)};
  Sdf sdf = call.parameters<Sdf>();
  Feather feather;
  Output<uint8_t> matte;
  if (calls.size() > 1) {
    feather = calls[1].parameters<Feather>();
    matte = Output<uint8_t>(calls[1]);
    if (!call.out && call.surface == 0) sdf = sdf.cut_for(feather);
  }
  const View<unsigned> packed = context.scratch_plane<unsigned>(bands);
  launch(context, pack_kernel, tile_grid(bands, {128, 2}, {32, 2}), call.in[0].as<const uint8_t>(),
         packed);
  launch(context, distances_kernel,
         Grid{{1, size.height}, {row_threads, 1}, Row{size.width}.bytes()}, packed, sdf,
         Output<float>(call), feather, matte);
}

}  // namespace

void add_sdf(Kernels& kernels) {
  kernels.add({"sdf"}, run_sdf);
  kernels.add({"sdf", "feather"}, run_sdf);
}

}  // namespace depthscope::cuda
