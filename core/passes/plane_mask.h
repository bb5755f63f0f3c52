#pragma once

#include <cmath>

#include "core/passes/masks.h"
#include "core/passes/rays.h"

namespace depthscope {

// A plane whose normal points to the camera's side.
struct Ground {
  Vec3 normal;
  float offset = 1;  // with no normal, everything is this high

  [[nodiscard]] DS_PIXEL bool exists() const { return dot(normal, normal) > 0; }
  [[nodiscard]] DS_PIXEL float height(Vec3 point) const { return dot(normal, point) + offset; }

  // From any multiple of a plane's equation.
  DS_PIXEL static Ground from(Vec3 normal, float offset) {
    const float scale = (offset < 0 ? -1 : 1) / sqrtf(dot(normal, normal));
    if (!(fabsf(scale) > 0 && fabsf(offset * scale) < 1e9F)) return {};
    return {normal * scale, offset * scale};
  }
};

// For a least-squares fit of 1/z to x/z and y/z, which is linear for a plane and in which a stereo
// camera's noise is even. The sums are whole numbers, so their order does not matter.
struct PlaneSums {
  enum Term { n, u, v, w, uu, uv, vv, uw, vw, term_count };
  static constexpr float unit = 16384;

  long long of[term_count];

  DS_PIXEL void add(Vec3 point) {
    const auto fixed = [&](float value) {
      return static_cast<long long>(clamped(value / point.z, -256.0F, 256.0F) * unit);
    };
    const long long x = fixed(point.x), y = fixed(point.y), z = fixed(1);
    const long long terms[] = {1, x, y, z, x * x, x * y, y * y, x * z, y * z};
    for (int term = 0; term < term_count; ++term) of[term] += terms[term];
  }

  [[nodiscard]] DS_PIXEL Ground solve() const {
    const auto count = static_cast<double>(of[n]);
    const auto centred = [&](Term product, Term a, Term b) {
      return count * of[product] - static_cast<double>(of[a]) * of[b];
    };
    const double xx = centred(uu, u, u), xy = centred(uv, u, v), yy = centred(vv, v, v);
    const double xz = centred(uw, u, w), yz = centred(vw, v, w), determinant = xx * yy - xy * xy;
    if (!(determinant > 0)) return {};
    const double a = (xz * yy - yz * xy) / determinant, b = (yz * xx - xz * xy) / determinant;
    const double c = (of[w] - a * of[u] - b * of[v]) / count / unit;
    return Ground::from({static_cast<float>(a), static_cast<float>(b), static_cast<float>(c)}, -1);
  }
};

struct PassEntry;
// The plane that a plane_mask finds, in the camera's frame, for those who draw it. Throws Error.
Ground fit_ground(const PassEntry& entry, View<const float> depth, const Camera& camera);

// Table 0: the rays.
struct PlaneMask {
  enum class Surface { floor, table };

  static constexpr int columns = 64, rows = 48, samples = columns * rows;
  static constexpr int guesses = 512, refits = 3;
  static constexpr int min_score = samples / 50;
  static constexpr float beneath_tolerances = 5;

  Vec3 up;  // in the camera's frame, of unit length
  float min_cosine;
  float tolerance_m;
  int beneath_cost;
  float min_height_m, max_height_m;

  [[nodiscard]] DS_PIXEL static int column_of(int index, int width) {
    return (2 * (index % columns) + 1) * width / (2 * columns);
  }
  [[nodiscard]] DS_PIXEL static int row_of(int index, int height) {
    return (2 * (index / columns) + 1) * height / (2 * rows);
  }
  // NaN without a reading, which is then neither on a plane nor beneath it.
  [[nodiscard]] DS_PIXEL static Vec3 sample(int index, const View<const float>& in,
                                            const Rays& rays) {
    const int x = column_of(index, in.width), y = row_of(index, in.height);
    return rays.point(x, y, in.at(x, y) > 0 ? in.at(x, y) : NAN);
  }

  // Through three samples that are close together, and so likely to share a surface.
  [[nodiscard]] DS_PIXEL Ground guess(int index, const View<const float>& in,
                                      const Rays& rays) const {
    const int reach = 2 + index % 4 * 2;
    const int column = index * 37 % (columns - reach), row = index * (rows - reach) / guesses;
    const Vec3 a = sample((row + reach) * columns + column, in, rays);
    const Vec3 b = sample((row + reach) * columns + column + reach, in, rays);
    const Vec3 c = sample(row * columns + column + reach / 2, in, rays);
    const Vec3 normal = cross(b - a, c - a);
    const Ground ground = Ground::from(normal, -dot(normal, a));
    return dot(ground.normal, up) >= min_cosine ? ground : Ground{};
  }

  [[nodiscard]] DS_PIXEL bool is_on(float height) const { return fabsf(height) <= tolerance_m; }
  [[nodiscard]] DS_PIXEL float beneath_m() const { return -beneath_tolerances * tolerance_m; }
  [[nodiscard]] DS_PIXEL int vote(float height) const {
    return is_on(height) ? 1 : height < beneath_m() ? -beneath_cost : 0;
  }

  // The greatest rank wins; 0 is no plane.
  [[nodiscard]] DS_PIXEL static int rank(int index, int score) {
    return score >= min_score ? score * guesses + (guesses - 1 - index) : 0;
  }
  [[nodiscard]] DS_PIXEL Ground winner(int best_rank, const View<const float>& in,
                                       const Rays& rays) const {
    return best_rank > 0 ? guess(guesses - 1 - best_rank % guesses, in, rays) : Ground{};
  }

  [[nodiscard]] DS_PIXEL uint8_t apply(float depth, float across, float down,
                                       const Ground& ground) const {
    const float height = ground.height({across * depth, down * depth, depth});
    return mask_level(depth > 0 && height >= min_height_m && height <= max_height_m);
  }
};

}  // namespace depthscope
