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
  int border = 1, in_front = 1, kept = 0;
  for (const int cell : piece_) {
    const float depth = cells_[cell].depth, weight = prominence(cell);
    weights += weight;
    thing.depth += weight * depth;
    if (!was_kept.empty()) kept += was_kept[cell];
    for (const auto& [right, below] : {std::pair{2, 0}, {-2, 0}, {0, 2}, {0, -2}}) {
      const int other = cells_.beside(cell, right, below);
      if (other >= 0 && number_[other] == number_[cell]) continue;
      ++border;
      if (other >= 0 &&
          (backdrop.holds(other) || !(cells_[other].depth > 0 && cells_[other].depth < depth)))
        ++in_front;
    }
  }
  const float standing_out = static_cast<float>(in_front) / border;
  thing.depth /= weights;
  thing.prominence =
      weights * standing_out * standing_out * (1 + static_cast<float>(kept) / piece_.size());
  return thing;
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
