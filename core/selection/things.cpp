#include "core/selection/things.h"

#include <algorithm>
#include <cmath>

namespace depthscope::selection {

Things::Things(const Cells& cells)
    : cells_(cells),
      number_(cells.count()),
      piece_(reserved<int>(cells.count())),
      things_(reserved<Thing>(cells.count())) {}

void Things::find(const Backdrop& backdrop, std::span<const uint8_t> was_kept) {
  std::ranges::fill(number_, -1);
  things_.clear();
  const auto takes = [&](int from, int cell) {
    if (number_[cell] >= 0 || backdrop.holds(cell) || !cells_[cell].is_allowed ||
        !cells_.touch(from, cell))
      return false;
    number_[cell] = static_cast<int>(things_.size());
    return true;
  };
  for (int start = 0; start < cells_.count(); ++start) {
    if (!takes(start, start)) continue;
    cells_.flood(start, piece_, takes);
    things_.push_back(weigh(backdrop, was_kept));
  }
}

float Things::prominence(int cell) const {
  const int column = cell % cells_.size.width, row = cell / cells_.size.width;
  const float across = 1.1F - std::abs((2 * column + 1.0F) / cells_.size.width - 1);
  const float down = 1.5F - std::abs((2 * row + 1.0F) / cells_.size.height - 1);
  return across * across * down / (cells_[cell].depth * cells_[cell].depth);
}

Things::Thing Things::weigh(const Backdrop& backdrop, std::span<const uint8_t> was_kept) const {
  Thing thing;
  float weights = 0;
  int border = 1, in_front = 1, kept = 0, resting = 0, in_plane = 0;
  for (const int cell : piece_) {
    const float depth = cells_[cell].depth, weight = prominence(cell);
    weights += weight;
    in_plane += backdrop.is_in_plane(cell) ? 1 : 0;
    thing.hint += cells_[cell].hint;
    thing.depth += weight * depth;
    if (!was_kept.empty()) kept += was_kept[cell];
    for (const auto& [right, below] : {std::pair{2, 0}, {-2, 0}, {0, 2}, {0, -2}}) {
      const int other = cells_.beside(cell, right, below);
      if (other >= 0 && number_[other] == number_[cell]) continue;
      ++border;
      if (other < 0 || (backdrop.holds(other) &&
                        std::abs(cells_[other].depth - depth) < 8 * cells_.span_m(depth)))
        ++resting;
      if (other >= 0 &&
          (backdrop.holds(other) || !(cells_[other].depth > 0 && cells_[other].depth < depth)))
        ++in_front;
    }
  }
  const float standing_out = static_cast<float>(in_front) / border;
  thing.depth /= weights;
  thing.cells = static_cast<int>(piece_.size());
  const bool is_scrap = 2 * in_plane > thing.cells;
  thing.was_kept = !is_scrap && 2 * kept > thing.cells && standing_out > 0.3F;
  thing.floats = !is_scrap && resting == 0 && standing_out > 0.5F;
  thing.prominence =
      weights * standing_out * standing_out * (1 + static_cast<float>(kept) / piece_.size());
  return thing;
}

void Things::keep_limbs() {
  constexpr float longest_limb_m = 0.6F;
  constexpr int joints = 2, least_cells = 6;
  const auto join = [&](int from, int to) {
    const Thing* body = at(from);
    Thing* limb = at(to);
    if (body == nullptr || limb == nullptr || !body->is_kept || limb->is_kept || limb->is_dropped)
      return;
    const bool is_small = limb->cells >= least_cells && 3 * limb->cells < body->cells;
    const bool belongs =
        limb->floats ? limb->was_kept || is_small : limb->was_kept && limb->cells > body->cells;
    if (belongs && std::abs(cells_[from].depth - cells_[to].depth) < longest_limb_m)
      limb->is_kept = true;
  };
  for (int joint = 0; joint < joints; ++joint) {
    for (int cell = 0; cell < cells_.count(); ++cell) {
      if (number_[cell] < 0 || !things_[number_[cell]].is_kept) continue;
      // A sensor's shadow or a stray reading may lie between.
      for (const int reach : {1, 2, 3})
        for (const auto& [right, down] :
             {std::pair{reach, 0}, {-reach, 0}, {0, reach}, {0, -reach}})
          if (const int other = cells_.beside(cell, right, down);
              other >= 0 && number_[other] != number_[cell])
            join(cell, other);
    }
  }
}

void Things::keep_subjects() {
  if (things_.empty()) return;
  Thing& first = *std::ranges::max_element(things_, {}, &Thing::prominence);
  bool has_subject = false;
  for (Thing& thing : things_) {
    const float ratio = greater(thing.depth / first.depth, first.depth / thing.depth);
    thing.is_kept = !thing.is_dropped && thing.prominence > 0.2F * ratio * ratio * first.prominence;
    has_subject = has_subject || (thing.is_kept && thing.prominence > 0.4F * first.prominence);
  }
  first.is_kept = first.is_kept || !has_subject;
}

}  // namespace depthscope::selection
