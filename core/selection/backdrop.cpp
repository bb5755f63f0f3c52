#include "core/selection/backdrop.h"

#include <algorithm>
#include <cmath>

#include "core/length.h"
#include "core/passes/plane_mask.h"

namespace depthscope::selection {
namespace {

constexpr int most_flats = 7, guesses = 48, sample_step = 4;
constexpr float widest_tolerance = 0.016F, tightest_tolerance = 0.003F;  // in 1/m
constexpr int tilt_reach = 2;                                            // in cells
constexpr float least_share = 0.015F;                                    // of the picture
constexpr float telling_share = 0.12F, telling_area_m2 = 0.28F;          // either makes it large
constexpr float most_in_front = 0.35F;                                   // of a wall's border
constexpr float largest_body_m2 = 0.6F;                                  // of one flat patch
constexpr float floor_bumps = 1.7F, floor_dips = 4;                      // in tolerances
constexpr float scatters_in_tolerance = 8;

}  // namespace

Backdrop::Backdrop(const Cells& cells)
    : cells_(cells),
      inverse_(cells.count()),
      surface_(cells.count()),
      seen_in_(cells.count()),
      is_sure_(cells.count() + 1),
      is_in_plane_(cells.count()),
      samples_(reserved<int>(cells.count())),
      region_(reserved<int>(cells.count())) {}

bool Backdrop::is_on(const Flat& flat, int cell) const {
  return inverse_[cell] > 0 && std::abs(lead(flat, cell)) < flat.tolerance;
}

// Without this a plane would take a slice of everything that it passes through.
bool Backdrop::has_tilt_of(const Flat& flat, int cell) const {
  const auto agrees = [&](int right, int down) {
    const int a = cells_.beside(cell, right, down), b = cells_.beside(cell, -right, -down);
    if (a < 0 || b < 0 || inverse_[a] == 0 || inverse_[b] == 0) return true;
    return std::abs(lead(flat, a) - lead(flat, b)) < 0.7F * flat.tolerance;
  };
  return agrees(tilt_reach, 0) && agrees(0, tilt_reach);
}

Backdrop::Flat Backdrop::best_flat(int round) const {
  Flat best;
  ptrdiff_t most = 0;
  for (int guess = 0; guess < guesses; ++guess) {
    const int a = samples_[(guess * samples_.size() + round) / guesses % samples_.size()];
    const int reach = (guess % 2 == 0 ? 6 : -6) * (1 + guess % 3);
    const int b = cells_.beside(a, reach, 0),
              c = cells_.beside(a, reach / 2, guess % 4 < 2 ? 8 : -8);
    if (b < 0 || c < 0 || inverse_[b] == 0 || inverse_[c] == 0) continue;
    const Vec3 start = cells_.point(a);
    const Vec3 normal = cross(cells_.point(b) - start, cells_.point(c) - start);
    const Flat flat{normal * (1 / dot(normal, start)), widest_tolerance / 2};
    const auto count = std::ranges::count_if(samples_, [&](int cell) { return is_on(flat, cell); });
    if (count > most) most = count, best = flat;
  }
  return best;
}

// Its tolerance follows the sensor's noise, which is seen in how the points scatter.
Backdrop::Flat Backdrop::refitted(const Flat& flat) const {
  PlaneSums sums{};
  for (const int cell : samples_)
    if (lies_along(flat, cell)) sums.add(cells_.point(cell));
  const Ground ground = sums.solve();
  if (!ground.exists()) return {};
  Flat better{ground.normal * (-1 / ground.offset), flat.tolerance};
  float scatter = 0;
  int count = 0;
  for (const int cell : samples_)
    if (lies_along(better, cell)) scatter += std::abs(lead(better, cell)), ++count;
  better.tolerance = clamped(scatters_in_tolerance * scatter / greater(count, 1),
                             tightest_tolerance, widest_tolerance);
  return better;
}

float Backdrop::falls_away(const Flat& flat, int cell, int right, int down) const {
  for (int reach = 1; reach <= 24; ++reach) {
    const int beyond = cells_.beside(cell, reach * right, reach * down);
    if (beyond < 0) return 0;
    // A wide hole is often something out of range.
    if (inverse_[beyond] == 0 && reach > 8) return 0.7F;
    if (inverse_[beyond] > 0 && std::abs(lead(flat, beyond)) > 3 * flat.tolerance)
      return lead(flat, beyond) < 0 ? 1 : 0;
  }
  return 0;
}

float Backdrop::area_of_region(const Flat& flat) const {
  float area = 0;
  for (const int cell : region_) {
    const float depth = cells_[cell].depth, span = cells_.span_m(depth);
    area += span * span * depth;
  }
  return area * length(flat.weights);
}

bool Backdrop::is_level(const Flat& flat) const {
  return cells_.camera.to_rig.rotate(unit(flat.weights)).y > 0.5F;
}

bool Backdrop::is_stage(const Flat& flat, int round) const {
  const auto is_mostly = [&](std::span<const uint8_t> marks) {
    return !marks.empty() && 2 * std::ranges::count_if(region_, [&](int cell) {
                               return marks[cell] != 0;
                             }) > std::ssize(region_);
  };
  if (region_.size() < least_share / 2 * cells_.count()) return false;
  const float ease = is_mostly(was_stage_) ? 1.6F : 1,
              size = ease * region_.size() / cells_.count();
  const float area = area_of_region(flat);
  float border = 0, in_front = 0;
  for (const int cell : region_) {
    for (const auto& [right, down] : {std::pair{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
      const int next = cells_.beside(cell, right, down);
      if (next >= 0 && seen_in_[next] == round) continue;
      ++border;
      in_front += falls_away(flat, cell, right, down);
    }
  }
  if (size < least_share || (ease * area < telling_area_m2 && size < telling_share)) return false;
  if (is_level(flat)) return true;
  if (area > largest_body_m2) return in_front < ease * most_in_front * border;
  // It could be a chest, seen from close by.
  if (area < telling_area_m2 && is_mostly(was_kept_)) return false;
  return in_front < ease * most_in_front * border * area / largest_body_m2;
}

void Backdrop::claim(const Flat& flat, int16_t surface) {
  is_sure_[surface] = area_of_region(flat) > 2 * largest_body_m2 ? 1 : 0;
  for (const int cell : region_) surface_[cell] = surface;
  // Noise makes islands on a floor, which would link the things that stand on it.
  const Flat rough{flat.weights, floor_bumps * flat.tolerance};
  for (size_t next = 0; is_level(flat) && next < region_.size(); ++next) {
    cells_.for_neighbours(region_[next], [&](int other) {
      const bool is_bump = is_on(rough, other) && has_tilt_of(flat, other);
      const bool is_dip = lead(flat, other) < 0 &&
                          lead(flat, other) > -floor_dips * flat.tolerance &&
                          cells_.touch(region_[next], other);
      if (holds(other) || !(is_bump || is_dip)) return;
      surface_[other] = surface;
      region_.push_back(other);
    });
  }
  // Its rim fails the test of tilt, which reads past the edge.
  size_t next = 0;
  for (int ring = 0; ring <= tilt_reach; ++ring) {
    for (const size_t end = region_.size(); next < end; ++next) {
      cells_.for_neighbours(region_[next], [&](int other) {
        if (holds(other) || !is_on(flat, other)) return;
        surface_[other] = surface;
        region_.push_back(other);
      });
    }
  }
}

void Backdrop::find(std::span<const uint8_t> was_stage, std::span<const uint8_t> was_kept) {
  was_stage_ = was_stage;
  was_kept_ = was_kept;
  std::ranges::fill(surface_, 0);
  std::ranges::fill(seen_in_, 0);
  std::ranges::fill(is_in_plane_, 0);
  samples_.clear();
  for (int cell = 0; cell < cells_.count(); ++cell) {
    inverse_[cell] = cells_[cell].depth > 0 ? 1 / cells_[cell].depth : 0;
    const int column = cell % cells_.size.width, row = cell / cells_.size.width;
    if (inverse_[cell] > 0 && column % sample_step == 1 && row % sample_step == 1)
      samples_.push_back(cell);
  }
  int16_t surfaces = 0;
  for (uint8_t round = 1; round <= most_flats && !samples_.empty(); ++round) {
    const Flat flat = refitted(refitted(refitted(best_flat(round))));
    const auto takes = [&](int /*from*/, int cell) {
      if (seen_in_[cell] == round || holds(cell) || !lies_along(flat, cell)) return false;
      seen_in_[cell] = round;
      return true;
    };
    const int16_t before = surfaces;
    for (const int start : samples_) {
      if (!takes(start, start)) continue;
      cells_.flood(start, region_, takes);
      if (is_stage(flat, round)) claim(flat, ++surfaces);
    }
    for (int cell = 0; surfaces > before && cell < cells_.count(); ++cell)
      if (is_on(flat, cell)) is_in_plane_[cell] = 1;
    std::erase_if(samples_, [&](int cell) { return holds(cell) || seen_in_[cell] == round; });
  }
}

void Backdrop::release(int cell) {
  const int16_t surface = surface_[cell];
  std::ranges::replace(surface_, surface, 0);
}

}  // namespace depthscope::selection
