#include "core/passes/morphology.h"
#include "cuda/kernel.cuh"

namespace depthscope::cuda {
namespace {

// A warp takes 128 pixels of one row, four to a word, with a margin for the widest window.
constexpr int margin_words = Morphology::max_radius / 4, line_words = 32 + 2 * margin_words;
constexpr int block_rows = 8;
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
  Line rows[block_rows];
};

// From the shape's sides to its middle, the columns under it only grow taller.
__global__ void shape_kernel(Source in, Morphology pass, Output<uint8_t> out) {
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
  for (int span = 1, side = 2 * radius + 1; span < side;) {
    const int growth = lesser(span, side - span);
    low = __vmaxu4(low, line.from(low_at + growth));
    if (high_at + growth < 4 * line_words) high = __vmaxu4(high, line.from(high_at + growth));
    line.replace(low, high);
    span += growth;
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
  const Grid rows = tile_grid(size, {128, block_rows}, {32, block_rows});
  if (pass.shape == Morphology::Shape::disk || pass.radius <= max_visited_radius)
    return launch(context, shape_kernel, rows, source, pass, out);
  const View<uint8_t> tall = context.scratch_plane<uint8_t>(size);
  launch(context, columns_kernel, tile_grid(size, {128, 2 * pass.radius + 1}, {32, 1}), source,
         pass.radius, tall);
  launch(context, rows_kernel, rows, Source{read_only(tall), 0}, pass.radius, source.flip, out);
}

void run(Context& context, Calls calls) {
  const Call& call = calls[0];
  const auto& pass = call.parameters<Morphology>();
  const View<const uint8_t> in = call.in[0].as<const uint8_t>();
  const Output<uint8_t> out(call);
  if (!pass.has_two_rounds()) return run_round(context, pass, pass.dilates_first(), in, out);
  const View<uint8_t> halfway = context.scratch_plane<uint8_t>(call.out.size);
  run_round(context, pass, pass.dilates_first(), in, Output<uint8_t>(halfway));
  run_round(context, pass, !pass.dilates_first(), read_only(halfway), out);
}

}  // namespace

void add_morphology(Kernels& kernels) { kernels.add({"morphology"}, run); }

}  // namespace depthscope::cuda
