#pragma once

#include "core/selection/backdrop.h"

namespace depthscope::selection {

// What stands on the stage, in pieces that do not touch one another.
class Things {
 public:
  struct Thing {
    float prominence = 0;  // large, central, near and in front of its surroundings
    float depth = 0;
    float hint = 0;  // summed over its cells
    int cells = 0;
    bool was_kept = false;  // most of it, and it stands out
    bool floats = false;    // it stands out, and rests on nothing that is seen
    bool is_kept = false, is_dropped = false;
  };

  explicit Things(const Cells& cells);

  // What was kept in the last frame counts for more. `was_kept` may be empty.
  void find(const Backdrop& backdrop, std::span<const uint8_t> was_kept);
  // Null on the stage, in a hole, or where nothing is allowed.
  [[nodiscard]] Thing* at(int cell) {
    return number_[cell] < 0 ? nullptr : &things_[number_[cell]];
  }
  // Of a cell with a reading: it is central, and near.
  [[nodiscard]] float prominence(int cell) const;
  // Keeps the most prominent, and its equals at about the same distance. Where those are all
  // dropped, the first is both, and so is to be parted.
  void keep_subjects();
  // Keeps what lies just before or behind a kept thing and is part of it, as an arm is whose
  // shoulder is hidden, or the body behind a fist.
  void keep_limbs();

 private:
  [[nodiscard]] Thing weigh(const Backdrop& backdrop, std::span<const uint8_t> was_kept) const;

  const Cells& cells_;
  std::vector<int> number_, piece_;
  std::vector<Thing> things_;
};

}  // namespace depthscope::selection
