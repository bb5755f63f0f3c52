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

Things::Thing Things::weigh(const Backdrop& backdrop, std::span<const uint8_t> was_kept) const {
  Thing thing;
  float weights = 0, most = 0;
  int border = 1, in_front = 1, kept = 0;
  for (const int cell : piece_) {
    const int column = cell % cells_.size.width, row = cell / cells_.size.width;
    const float across = 1 - std::abs((2 * column + 1.0F) / cells_.size.width - 1);
    const float down = 1 - std::abs((2 * row + 1.0F) / cells_.size.height - 1);
    const float depth = cells_[cell].depth;
    const float weight = (0.1F + across) * (0.1F + across) * (0.5F + down) / (depth * depth);
    weights += weight;
    thing.depth += weight * depth;
    if (weight > most) most = weight, thing.heart = cell;
    if (!was_kept.empty()) kept += was_kept[cell];
    for (const auto& [right, below] : {std::pair{2, 0}, {-2, 0}, {0, 2}, {0, -2}}) {
      const int other = cells_.beside(cell, right, below);
      if (other >= 0 && number_[other] == number_[cell]) continue;
      ++border;
      if (other >= 0 && (backdrop.holds(other) || !(cells_[other].depth > 0 && cells_[other].depth < depth)))
        ++in_front;
    }
  }
  const float standing_out = static_cast<float>(in_front) / border;
  thing.depth /= weights;
  thing.prominence = weights * standing_out * standing_out * (1 + static_cast<float>(kept) / piece_.size());
  return thing;
}

int Things::keep_subjects() {
  if (things_.empty()) return -1;
  Thing& first = *std::ranges::max_element(things_, {}, &Thing::prominence);
  bool has_subject = false;
  for (Thing& thing : things_) {
    const float ratio = greater(thing.depth / first.depth, first.depth / thing.depth);
    thing.is_kept = !thing.is_dropped &&
                    thing.prominence > 0.2F * ratio * ratio * first.prominence;
    has_subject = has_subject || thing.is_kept;
  }
  first.is_kept = first.is_kept || !has_subject;
  return has_subject ? -1 : first.heart;
}

}  // namespace depthscope::selection
