#pragma once

#include <array>
#include <vector>

#include "core/plane.h"

namespace depthscope::selection {

// Parts a grid into kept and dropped cells at the least cost: a minimum cut, found with Boykov and
// Kolmogorov's two search trees. It is in whole numbers, and allocates nothing once made.
class GridCut {
 public:
  explicit GridCut(Size size);

  // `lean` is the cost of dropping the cell, or if negative, of keeping it. `right` and `down` are
  // the costs of parting it from those neighbours. Every cell must be set before each solve().
  void set(int cell, int lean, int right, int down);
  void solve();
  // Where both are as good, it is dropped.
  [[nodiscard]] bool is_kept(int cell) const { return nodes_[cell + width_].tree == Tree::kept; }

 private:
  enum class Tree : uint8_t { none, kept, dropped };
  // Ways 0 to 3 lead right, left, down and up, so that `way ^ 1` leads back.
  static constexpr uint8_t root = 4, orphan = 5;

  struct Node {
    std::array<int, 4> room{};    // for more flow, along each way
    int lean = 0;                 // the same from the source, or if negative to the sink
    int checked = 0, height = 0;  // when it was last found to be that far from a root
    Tree tree = Tree::none;
    uint8_t parent = orphan;
    bool is_waiting = false;
  };

  // The room by which a node of `tree` could have its neighbour that way as a child.
  int& room_outwards(Tree tree, int node, int way);
  int& room_from_parent(int node);
  void enqueue(int node);
  // The way by which it meets the other tree, or -1.
  int grow(int node);
  void augment(int node, int way);
  void make_orphan(int node);
  void adopt(int node);
  // Or -1 where its line ends in an orphan.
  int height_of(int node);

  int width_;
  std::array<int, 4> steps_;
  std::vector<Node> nodes_;   // with an empty row above and below
  std::vector<int> waiting_;  // a ring
  size_t first_waiting_ = 0, waiting_count_ = 0;
  std::vector<int> orphans_;
  int round_ = 0;
};

}  // namespace depthscope::selection
