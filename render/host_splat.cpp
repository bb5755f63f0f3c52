#include "render/host_splat.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "shaders/shared.h"

namespace depthscope::render {
namespace {

constexpr int batch = 256;

// The pixels that each point covers. One that draws nothing has left > right or top > bottom.
struct Squares {
  std::array<int, batch> left, right, top, bottom;
  std::array<uint32_t, batch> key;
};

// These round by truncation, which unlike ceil and floor has a vector form on every x86-64.
int first_covered(float edge, float first, float last) {
  return static_cast<int>(last + 1) -
         static_cast<int>(last + 1 - std::min(std::max(first, edge), last + 1));
}

int last_covered(float edge, float first, float last) {
  return static_cast<int>(std::min(std::max(first - 1, edge), last) + 1) - 1;
}

// Left to the compiler to vectorise.
template <bool HasLens>
void project(const SplatConstants& c, const float* __restrict depths, const Vec2* __restrict rays,
             int column, int row, int count, Squares& __restrict out) {
  const std::array<float, 12>& m = c.to_screen.numbers;
  for (int i = 0; i < count; ++i) {
    const float x = HasLens ? rays[i].x : column + i, y = HasLens ? rays[i].y : row;
    const float depth = depths[i];
    const auto seen = [&](int at) {
      return (m[at] * x + (m[at + 1] * y + m[at + 2])) * depth + m[at + 3];
    };
    const float z = seen(8), nearness = 1 / z;
    const float scale = depth * nearness * (HasLens ? 1 + c.stretch * (x * x + y * y) : 1);
    const auto half = [&](float spread) {
      const float natural = std::min(std::max(0.5F, spread * scale), float{DS_LARGEST_HALF_SIZE});
      return std::max(0.5F, natural * c.point_size);
    };
    const float across = seen(0) * nearness, down = seen(4) * nearness;
    const float half_width = half(c.spread.x), half_height = half(c.spread.y);
    const int right = last_covered(across + half_width, c.first.x, c.last.x);
    out.left[i] = first_covered(across - half_width, c.first.x, c.last.x);
    out.right[i] =
        ((depth > 0) & (depth <= float{DS_FARTHEST_M}) & (z > float{DS_NEAREST_M})) ? right : -1;
    out.top[i] = first_covered(down - half_height, c.first.y, c.last.y);
    out.bottom[i] = last_covered(down + half_height, c.first.y, c.last.y);
    out.key[i] = (std::bit_cast<uint32_t>(z) & ~c.tag.layer_bits) | c.tag.layer;
  }
}

using Four = uint32_t __attribute__((vector_size(16)));

void keep_nearest(uint32_t* first, Four keys) {
  Four held;
  std::memcpy(&held, first, sizeof held);
  held = keys < held ? keys : held;
  std::memcpy(first, &held, sizeof held);
}

// Squares are a few pixels a side, in no order that a branch predictor could learn, so most are
// drawn as three rows of four.
void draw_square(const Squares& squares, int i, View<uint32_t> keys) {
  const int left = squares.left[i], right = squares.right[i];
  const int top = squares.top[i], bottom = squares.bottom[i];
  const auto beyond = static_cast<unsigned>(right - left);
  const uint32_t key = squares.key[i];
  if (beyond < 4 && static_cast<unsigned>(bottom - top) < 3 && left + 4 <= keys.width) {
    const Four row = key | reinterpret_cast<Four>(Four{0, 1, 2, 3} > beyond);
    keep_nearest(&keys.at(left, top), row);
    keep_nearest(&keys.at(left, std::min(top + 1, bottom)), row);
    keep_nearest(&keys.at(left, bottom), row);
  } else if (left <= right) {
    for (int y = top; y <= bottom; ++y)
      for (int x = left; x <= right; ++x) keys.at(x, y) = std::min(keys.at(x, y), key);
  }
}

// Neighbours are not drawn one after the other, as a load stalls on a store that it half overlaps.
void scatter(const Squares& squares, int count, View<uint32_t> keys) {
  constexpr int stride = 8;
  for (int start = 0; start < stride; ++start)
    for (int i = start; i < count; i += stride) draw_square(squares, i, keys);
}

void splat_rows(const SplatConstants& constants, View<const float> depth, const Vec2* rays,
                View<uint32_t> keys) {
  Squares squares{};
  for (int y = 0; y < depth.height; ++y) {
    for (int x = 0; x < depth.width; x += batch) {
      const int count = std::min(batch, depth.width - x);
      const float* depths = depth.row(y) + x;
      if (rays != nullptr) {
        project<true>(constants, depths, rays + (depths - depth.data), x, y, count, squares);
      } else {
        project<false>(constants, depths, nullptr, x, y, count, squares);
      }
      scatter(squares, count, keys);
    }
  }
}

#ifdef __x86_64__
[[gnu::target("avx2"),
  gnu::flatten]] void splat_rows_with_avx2(const SplatConstants& constants, View<const float> depth,
                                           const Vec2* rays, View<uint32_t> keys) {
  splat_rows(constants, depth, rays, keys);
}
#endif

}  // namespace

LayerTag::LayerTag(size_t index, size_t count)
    : layer(index), layer_bits(std::bit_ceil(count) - 1) {}

void splat_on_host(const SplatConstants& constants, View<const float> depth, const Vec2* rays,
                   View<uint32_t> keys) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return splat_rows_with_avx2(constants, depth, rays, keys);
#endif
  splat_rows(constants, depth, rays, keys);
}

}  // namespace depthscope::render
