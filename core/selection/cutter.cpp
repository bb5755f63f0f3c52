#include "core/selection/cutter.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/parallel.h"

namespace depthscope::selection {
namespace {

// What each kind of evidence is worth for one cell, and the bond between two that are alike.
constexpr float belief_worth = 100, color_worth = 110, relief_worth = 60, habit_worth = 40;
constexpr float bond_worth = 260;
constexpr int forbidden = -(1 << 20);

constexpr float edge_in_tone = 1.55F, edge_in_slope = 1.5F;  // each halves a bond
constexpr float bond_across_colors = 0.28F;                  // as a sleeve holds its hand
constexpr float bond_to_hole = 0.3F;
constexpr float relief_reach_m = 0.07F, full_relief_m = 0.095F;
constexpr int surrounding_rings = 40, stage_rings = 6;
constexpr float distant_weight = 0.06F;
constexpr float least_mean_belief = 0.2F;

}  // namespace

Cutter::Cutter(const Cells& cells)
    : cells_(cells),
      grid_(cells.size),
      costs_(cells.count()),
      is_marked_(cells.count()),
      reached_(reserved<int>(cells.count())) {}

// Only what touches the subject can be mistaken for it. A white wall well behind says little about
// a white sleeve.
void Cutter::mark_surroundings(const Beliefs& beliefs, const Backdrop& backdrop) {
  reached_.clear();
  for (int cell = 0; cell < cells_.count(); ++cell) {
    is_marked_[cell] = beliefs[cell] > 0 ? 1 : 0;
    if (beliefs[cell] > 0) reached_.push_back(cell);
  }
  size_t next = 0;
  for (int ring = 0; ring < surrounding_rings; ++ring) {
    for (const size_t end = reached_.size(); next < end; ++next) {
      const int from = reached_[next];
      cells_.for_neighbours(from, [&](int to) {
        if (is_marked_[to] != 0 || (backdrop.holds(to) && ring > stage_rings) ||
            !cells_.touch(from, to))
          return;
        is_marked_[to] = 1;
        reached_.push_back(to);
      });
    }
  }
}

void Cutter::learn_colors(const Beliefs& beliefs) {
  palette_.clear();
  for (int cell = 0; cells_.has_color && cell < cells_.count(); ++cell)
    palette_.add(cells_[cell].tone, beliefs[cell] * std::abs(beliefs[cell]) *
                                        (is_marked_[cell] != 0 ? 1 : distant_weight));
  palette_.spread();
}

// Up to 1 where it stands out from what is round it, as a limb does, and down to -1 in a hollow.
float Cutter::relief(int column, int row) const {
  const auto [width, height] = cells_.size;
  const int cell = row * width + column;
  const float depth = cells_[cell].depth;
  if (depth == 0) return 0;
  const int reach = static_cast<int>(clamped(relief_reach_m / cells_.span_m(depth), 2.0F, 16.0F));
  const auto along = [&](int step) {
    const float a = cells_[cell + reach * step].depth, b = cells_[cell - reach * step].depth;
    return a > 0 && b > 0 ? clamped((a + b - 2 * depth) * (1 / full_relief_m), -1.0F, 1.0F) : 0;
  };
  const bool fits_across = column >= reach && column + reach < width;
  const bool fits_down = row >= reach && row + reach < height;
  return ((fits_across ? along(1) : 0) + (fits_down ? along(width) : 0) +
          (fits_across && fits_down ? along(width + 1) + along(width - 1) : 0)) /
         4;
}

int Cutter::bond(int a, int b) const {
  const auto fading = [](float ratio) { return 1 / (1 + ratio * ratio); };
  const float color =
      bond_across_colors + fading(distance(cells_[a].tone, cells_[b].tone) * (1 / edge_in_tone));
  if (cells_[a].depth == 0 || cells_[b].depth == 0)
    return static_cast<int>(bond_worth * color * bond_to_hole);
  const float steepness = cells_.slope(a, b) * (1 / edge_in_slope);
  return static_cast<int>(bond_worth * color * fading(steepness * steepness));
}

void Cutter::cut(const Beliefs& beliefs, const Backdrop& backdrop,
                 std::span<const uint8_t> was_kept, std::span<uint8_t> is_kept) {
  mark_surroundings(beliefs, backdrop);
  learn_colors(beliefs);
  const Size size = cells_.size;
  parallel_for(size.height, [&](int row, int /*worker*/) {
    for (int column = 0, cell = row * size.width; column < size.width; ++column, ++cell) {
      float lean = belief_worth * beliefs[cell] + color_worth * palette_.lean(cells_[cell].tone) +
                   relief_worth * relief(column, row);
      if (!was_kept.empty() && cells_[cell].is_unchanged)
        lean += was_kept[cell] != 0 ? habit_worth : -habit_worth;
      costs_[cell] = {cells_[cell].is_allowed ? static_cast<int>(lean) : forbidden,
                      column + 1 < size.width ? bond(cell, cell + 1) : 0,
                      row + 1 < size.height ? bond(cell, cell + size.width) : 0};
    }
  });
  for (int cell = 0; const auto& [lean, right, down] : costs_) grid_.set(cell++, lean, right, down);
  grid_.solve();
  for (int cell = 0; cell < cells_.count(); ++cell) is_kept[cell] = grid_.is_kept(cell) ? 1 : 0;
  drop_strays(beliefs, is_kept);
}

// Those that were kept for their colour alone.
void Cutter::drop_strays(const Beliefs& beliefs, std::span<uint8_t> is_kept) {
  std::ranges::fill(is_marked_, 0);
  const auto takes = [&](int from, int cell) {
    const bool is_apart =
        cells_[from].depth > 0 && cells_[cell].depth > 0 && !cells_.touch(from, cell);
    return is_kept[cell] != 0 && !is_apart && std::exchange(is_marked_[cell], 1) == 0;
  };
  for (int start = 0; start < cells_.count(); ++start) {
    if (is_kept[start] == 0 || !takes(start, start)) continue;
    cells_.flood(start, reached_, takes);
    float belief = 0;
    for (const int cell : reached_) belief += beliefs[cell];
    const auto is_pointed_at = [&](int cell) { return beliefs.is_pointed_at(cell); };
    if (belief < least_mean_belief * reached_.size() &&
        std::ranges::none_of(reached_, is_pointed_at))
      for (const int cell : reached_) is_kept[cell] = beliefs[cell] == 1 ? 1 : 0;
  }
}

}  // namespace depthscope::selection
