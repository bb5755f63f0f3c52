#pragma once

#include "core/selection/belief.h"
#include "core/selection/grid_cut.h"
#include "core/selection/palette.h"

namespace depthscope::selection {

// Settles the outline: it weighs beliefs, colours and shape against the cost of parting neighbours.
class Cutter {
 public:
  explicit Cutter(const Cells& cells);

  // `was_kept` may be empty.
  void cut(const Beliefs& beliefs, const Backdrop& backdrop, std::span<const uint8_t> was_kept,
           std::span<uint8_t> is_kept);

 private:
  void mark_surroundings(const Beliefs& beliefs, const Backdrop& backdrop);
  void learn_colors(const Beliefs& beliefs);
  [[nodiscard]] float relief(int column, int row) const;
  [[nodiscard]] int bond(int a, int b) const;
  void drop_strays(const Beliefs& beliefs, std::span<uint8_t> is_kept);

  const Cells& cells_;
  Palette palette_;
  GridCut grid_;
  std::vector<std::array<int, 3>> costs_;  // as GridCut::set takes them
  std::vector<uint8_t> is_marked_;
  std::vector<int> reached_;
};

}  // namespace depthscope::selection
