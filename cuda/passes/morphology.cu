#include "core/passes/morphology.h"
#include "core/passes/range_mask.h"
#include "cuda/each_pixel.cuh"

namespace depthscope::cuda {
namespace {

// A warp takes 128 pixels of one row, four to a word, with a margin for the widest window.
constexpr int margin_words = Morphology::max_radius / 4, line_words = 32 + 2 * margin_words;
constexpr int line_rows = 8;
// Up to this radius, one kernel that visits the whole square is quicker than two that do not.
constexpr int max_visited_radius = 8;

// Only dilation is written: an erosion dilates the inverted mask.
struct Source {
  View<const uint8_t> plane;
  unsigned flip;

  // 0 off the sides. The top and bottom rows repeat, which changes no window's greatest.
  [[nodiscard]] __device__ __forceinline__ unsigned word(int x, int y) const {
    if (x < 0 || x >= plane.width) return 0;
    const unsigned levels = as_word(load_quad(plane, x, clamped(y, 0, plane.height - 1))) ^ flip;
    return levels & (~0U >> (8 * greater(x + 4 - plane.width, 0)));
  }
};

struct Line {
  unsigned words[line_words + 1];

  // The four pixels from any one.
  [[nodiscard]] __device__ __forceinline__ unsigned from(int pixel) const {
    return __funnelshift_r(words[pixel / 4], words[pixel / 4 + 1], 8 * (pixel % 4));
  }
  // Each lane of the warp brings two words.
  __device__ __forceinline__ void replace(unsigned low, unsigned high) {
    __syncwarp();
    words[threadIdx.x] = low;
    words[threadIdx.x + 32] = high;
    if (threadIdx.x == 0) words[line_words] = 0;
    __syncwarp();
  }
};

struct Lines {
  Line rows[line_rows];
};

// From the shape's sides to its middle, the columns under it only grow taller.
__global__ void shape_kernel(Source in, DS_IN_PLACE Morphology pass, Output<uint8_t> out) {
  const int x = 4 * thread_x(), y = thread_y();
  if (y >= in.plane.height) return;
  Line& line = shared<Lines>().rows[threadIdx.y];
  const int low_x = x - 4 * margin_words, high_x = low_x + 128;
  const int own = 4 * (margin_words + threadIdx.x), tile_x = 128 * blockIdx.x;
  const bool needs_low = low_x + 3 >= tile_x - pass.radius;
  const bool needs_high = high_x < tile_x + 128 + pass.radius;
  unsigned low = 0, high = 0, result = 0;
  for (int dx = pass.radius, height = -1; dx >= 0; --dx) {
    if (height < pass.heights[dx]) {
      while (height < pass.heights[dx]) {
        ++height;
        if (needs_low)
          low = __vmaxu4(low, __vmaxu4(in.word(low_x, y - height), in.word(low_x, y + height)));
        if (needs_high)
          high = __vmaxu4(high, __vmaxu4(in.word(high_x, y - height), in.word(high_x, y + height)));
      }
      line.replace(low, high);
    }
    result = __vmaxu4(result, __vmaxu4(line.from(own - dx), line.from(own + dx)));
  }
  if (out.contains(x, y)) out.store(x, y, as_levels(result ^ in.flip));
}

// Van Herk's method: each window is the tail of one block of rows and the head of the next.
__global__ void columns_kernel(Source in, int radius, View<uint8_t> out) {
  const int x = 4 * thread_x(), side = 2 * radius + 1, first = side * thread_y();
  if (!out.contains(x, first)) return;
  const int count = lesser(side, out.height - first);
  unsigned tail = 0, head = 0;
  for (int i = side - 1; i >= 0; --i) {
    tail = __vmaxu4(tail, in.word(x, first - radius + i));
    if (i < count) store_quad(out, x, first + i, as_levels(tail));
  }
  for (int i = 1; i < count; ++i) {
    head = __vmaxu4(head, in.word(x, first + radius + i));
    store_quad(out, x, first + i, as_levels(__vmaxu4(head, as_word(load_quad(out, x, first + i)))));
  }
}

// Each sweep makes the window up to twice as wide.
__global__ void rows_kernel(Source in, int radius, unsigned flip, Output<uint8_t> out) {
  const int x = 4 * thread_x(), y = thread_y();
  if (y >= in.plane.height) return;
  Line& line = shared<Lines>().rows[threadIdx.y];
  unsigned low = in.word(x - 4 * margin_words, y), high = in.word(x - 4 * margin_words + 128, y);
  line.replace(low, high);
  const int low_at = 4 * threadIdx.x, high_at = low_at + 128;
  for (int covered = 1, side = 2 * radius + 1; covered < side;) {
    const int growth = lesser(covered, side - covered);
    low = __vmaxu4(low, line.from(low_at + growth));
    if (high_at + growth < 4 * line_words) high = __vmaxu4(high, line.from(high_at + growth));
    line.replace(low, high);
    covered += growth;
  }
  if (out.contains(x, y))
    out.store(x, y, as_levels(line.from(low_at + 4 * margin_words - radius) ^ flip));
}

View<const uint8_t> read_only(View<uint8_t> plane) {
  return {plane.data, plane.width, plane.height, plane.stride};
}

void run_round(Context& context, const Morphology& pass, bool dilates, View<const uint8_t> in,
               Output<uint8_t> out) {
  const Source source{in, dilates ? 0 : ~0U};
  const Size size = out.size();
  const Grid rows = tile_grid(size, {128, line_rows}, {32, line_rows});
  if (pass.shape == Morphology::Shape::disk || pass.radius <= max_visited_radius)
    return launch(context, shape_kernel, rows, source, pass, out);
  const View<uint8_t> tall = context.scratch_plane<uint8_t>(size);
  launch(context, columns_kernel, tile_grid(size, {128, 2 * pass.radius + 1}, {32, 1}), source,
         pass.radius, tall);
  launch(context, rows_kernel, rows, Source{read_only(tall), 0}, pass.radius, source.flip, out);
}

void morphology_on(Context& context, View<const uint8_t> in, const Call& call) {
  const auto& pass = call.parameters<Morphology>();
  const Output<uint8_t> out(call);
  if (!pass.has_two_rounds()) return run_round(context, pass, pass.dilates_first(), in, out);
  const View<uint8_t> halfway = context.scratch_plane<uint8_t>(call.out.size);
  run_round(context, pass, pass.dilates_first(), in, Output<uint8_t>(halfway));
  run_round(context, pass, !pass.dilates_first(), read_only(halfway), out);
}

void run_morphology(Context& context, Calls calls) {
  morphology_on(context, calls[0].in[0].as<const uint8_t>(), calls[0]);
}

// A range mask has only two levels, so a thread can hold 64 rows of one column as bits. A block
// takes a tile of such columns, and keeps all but the border that the shape reaches into.
using Bits = unsigned long long;
constexpr int tile_columns = 128, bit_rows = 64, max_bit_reach = 16;

struct BitTile {
  Bits columns[tile_columns];
};

__device__ __forceinline__ Bits spread(Bits column, int rows) {
#pragma unroll 1
  for (int row = 0; row < rows; ++row) column |= column << 1 | column >> 1;
  return column;
}

// The columns nearer to the shape's middle join in sooner, and so are spread further.
__device__ __forceinline__ Bits dilated(Bits own, const Morphology& pass) {
  Bits* columns = shared<BitTile>().columns;
  const int at = threadIdx.x;
  __syncthreads();
  columns[at] = own;
  __syncthreads();
#pragma unroll 1
  for (int dx = 1; dx <= pass.radius; ++dx) {
    own = spread(own, pass.heights[dx - 1] - pass.heights[dx]) | columns[greater(at - dx, 0)] |
          columns[lesser(at + dx, tile_columns - 1)];
  }
  return spread(own, pass.heights[pass.radius]);
}

__device__ __forceinline__ void store_bits(const Output<uint8_t>& out, int x, int first, int end,
                                           Bits bits) {
  if (out.plane.data == nullptr) return;
  for (int y = first; y < end; ++y, bits >>= 1) out.store(x, y, mask_level((bits & 1) != 0));
}

__global__ void __launch_bounds__(tile_columns)
    bits_kernel(View<const float> depth, RangeMask range, Output<uint8_t> ranged,
                DS_IN_PLACE Morphology pass, int reach, Bits flip, Output<uint8_t> out) {
  const int column = threadIdx.x, x = blockIdx.x * (tile_columns - 2 * reach) - reach + column;
  const int top = blockIdx.y * (bit_rows - 2 * reach) - reach;
  Bits inside = 0;
#pragma unroll
  for (int row = 0; row < bit_rows; ++row) {
    const float metres =
        depth.at(clamped(x, 0, depth.width - 1), clamped(top + row, 0, depth.height - 1));
    if (range.apply(metres) != 0) inside |= Bits{1} << row;
  }
  const Bits rows =
      ~Bits{0} << greater(-top, 0) & ~Bits{0} >> greater(top + bit_rows - depth.height, 0);
  const Bits present = depth.contains(x, 0) ? rows : 0;
  Bits result = inside;
#pragma unroll 1
  for (int reached = 0; reached < reach; reached += pass.radius, flip = ~flip)
    result = dilated((result ^ flip) & present, pass) ^ flip;

  if (column < reach || column >= tile_columns - reach || x >= depth.width) return;
  const int end = lesser(top + bit_rows - reach, depth.height);
  store_bits(ranged, x, top + reach, end, inside >> reach);
  store_bits(out, x, top + reach, end, result >> reach);
}

void run_from_depth(Context& context, Calls calls) {
  const View<const float> depth = calls[0].in[0].as<const float>();
  const auto& range = calls[0].parameters<RangeMask>();
  const auto& pass = calls[1].parameters<Morphology>();
  const Size size = calls[1].out.size;
  Output<uint8_t> ranged(calls[0]);
  const int reach = pass.radius * (pass.has_two_rounds() ? 2 : 1);
  if (reach <= max_bit_reach) {
    const Extent kept{tile_columns - 2 * reach, bit_rows - 2 * reach};
    return launch(context, bits_kernel, tile_grid(size, kept, {tile_columns, 1}), depth, range,
                  ranged, pass, reach, pass.dilates_first() ? 0 : ~Bits{0},
                  Output<uint8_t>(calls[1]));
  }
  if (!calls[0].out) ranged.plane = context.scratch_plane<uint8_t>(size);
  map_pixels(context, ranged, range, depth);
  morphology_on(context, read_only(ranged.plane), calls[1]);
}

}  // namespace

void add_morphology(Kernels& kernels) {
  kernels.add({"morphology"}, run_morphology);
  kernels.add({"range_mask", "morphology"}, run_from_depth);
}

}  // namespace depthscope::cuda
