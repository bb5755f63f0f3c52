#include "core/passes/components.h"
#include "core/passes/masks.h"
#include "cuda/each_pixel.cuh"

namespace depthscope::cuda {
namespace {

// A union-find over pixels. Each inside pixel points at an earlier one of its piece, or at itself.
// A warp is 32 pixels of a row, and a run is a stretch of joined pixels within one.
struct Pieces {
  Components pass;
  View<const uint8_t> in;
  View<const float> depth;
  View<int> parents, areas, scores;
  unsigned long long* best_rank;

  [[nodiscard]] __device__ __forceinline__ int index(int x, int y) const {
    return y * parents.stride + x;
  }
  [[nodiscard]] __device__ __forceinline__ bool is_inside(int x, int y) const {
    return in.contains(x, y) && depthscope::is_inside(in.at(x, y));
  }
  [[nodiscard]] __device__ __forceinline__ bool joins(int x, int y, int dx, int dy) const {
    return is_inside(x, y) && is_inside(x + dx, y + dy) &&
           (depth.data == nullptr || pass.joins(depth.at(x, y), depth.at(x + dx, y + dy)));
  }
  [[nodiscard]] __device__ __forceinline__ bool starts_run(int x, int y) const {
    return is_inside(x, y) && (x % 32 == 0 || !joins(x, y, -1, 0));
  }

  // A stale parent is still a pixel of the same piece, and unite() finds out by its atomicMin.
  [[nodiscard]] __device__ __forceinline__ int root(int pixel) const {
    for (int parent = parents.data[pixel]; parent != pixel; parent = parents.data[pixel])
      pixel = parent;
    return pixel;
  }
  __device__ __forceinline__ void unite(int a, int b) const {
    while (a != b) {
      a = root(a), b = root(b);
      const int low = lesser(a, b), high = greater(a, b);
      const int old = atomicMin(parents.data + high, low);
      a = low, b = old == high ? low : old;
    }
  }

  // Orders pieces by score, then by which comes first.
  [[nodiscard]] __device__ __forceinline__ unsigned long long rank(int piece) const {
    return static_cast<unsigned long long>(scores.data[piece]) << 32 |
           ~static_cast<unsigned>(piece);
  }

  [[nodiscard]] __device__ __forceinline__ uint8_t at(int x, int y) const {
    if (!is_inside(x, y)) return 0;
    const int piece = root(index(x, y));
    const bool is_chosen = pass.keep == Components::Keep::all || rank(piece) == *best_rank;
    return is_chosen && areas.data[piece] >= pass.min_area ? in.at(x, y) : 0;
  }
};

// The first pixel of each run becomes its root, and holds its area and score.
__global__ void runs_kernel(Pieces pieces) {
  const int x = thread_x(), y = thread_y(), lane = x % 32;
  const bool continues = lane > 0 && pieces.joins(x, y, -1, 0);
  const unsigned breaks = ~__ballot_sync(~0U, continues ? 1 : 0);
  if (!pieces.is_inside(x, y)) return;
  pieces.parents.at(x, y) = pieces.index(x - __clz(static_cast<int>(breaks << (31 - lane))), y);
  const auto later = static_cast<int>(breaks >> lane >> 1);
  const int length = later != 0 ? __ffs(later) : 32 - lane;
  pieces.areas.at(x, y) = length;
  pieces.scores.at(x, y) = pieces.pass.score(x, x + length, pieces.in.width);
}

__global__ void join_kernel(Pieces pieces) {
  const int x = thread_x(), y = thread_y(), own = pieces.index(x, y);
  if (x % 32 == 0 && pieces.joins(x, y, -1, 0)) pieces.unite(own, own - 1);
  if (!pieces.joins(x, y, 0, -1)) return;
  const bool is_joined_further_left =
      pieces.joins(x, y, -1, 0) && pieces.joins(x, y - 1, -1, 0) && pieces.joins(x - 1, y, 0, -1);
  if (!is_joined_further_left) pieces.unite(own, pieces.index(x, y - 1));
}

__global__ void count_kernel(Pieces pieces) {
  const int x = thread_x(), y = thread_y(), own = pieces.index(x, y);
  if (!pieces.starts_run(x, y)) return;
  const int piece = pieces.root(own);
  if (piece == own) return;
  atomicMin(pieces.parents.data + own, piece);
  atomicAdd(pieces.areas.data + piece, pieces.areas.data[own]);
  atomicAdd(pieces.scores.data + piece, pieces.scores.data[own]);
}

__global__ void choose_kernel(Pieces pieces) {
  const int x = thread_x(), y = thread_y(), own = pieces.index(x, y);
  if (!pieces.is_inside(x, y) || pieces.parents.data[own] != own) return;
  if (pieces.areas.data[own] >= pieces.pass.min_area) atomicMax(pieces.best_rank, pieces.rank(own));
}

void run_components(Context& context, Calls calls) {
  const Call& call = calls[0];
  const Size size = call.out.size;
  const Pieces pieces{call.parameters<Components>(),         call.in[0].as<const uint8_t>(),
                      call.in[1].as<const float>(),          context.scratch_plane<int>(size),
                      context.scratch_plane<int>(size),      context.scratch_plane<int>(size),
                      context.scratch<unsigned long long>(1)};
  for (const auto kernel : {runs_kernel, join_kernel, count_kernel})
    launch(context, kernel, pixel_grid(size), pieces);
  if (pieces.pass.keep != Components::Keep::all) {
    context.clear(pieces.best_rank, 1);
    launch(context, choose_kernel, pixel_grid(size), pieces);
  }
  each_pixel(context, Output<uint8_t>(call), pieces);
}

}  // namespace

void add_components(Kernels& kernels) { kernels.add({"components"}, run_components); }

}  // namespace depthscope::cuda
