#include "core/selection/grid_cut.h"

#include <climits>
#include <cstdlib>

namespace depthscope::selection {

GridCut::GridCut(Size size)
    : width_(size.width),
      steps_{1, -1, width_, -width_},
      nodes_(size.area() + 2 * static_cast<size_t>(width_)),
      waiting_(nodes_.size()) {
  orphans_.reserve(nodes_.size());
}

void GridCut::set(int cell, int lean, int right, int down) {
  const int node = cell + width_;
  if (cell % width_ == width_ - 1) right = 0;
  if (static_cast<size_t>(node) + 2 * static_cast<size_t>(width_) >= nodes_.size()) down = 0;
  nodes_[node].lean = lean;
  nodes_[node].room[0] = nodes_[node + 1].room[1] = right;
  nodes_[node].room[2] = nodes_[node + width_].room[3] = down;
}

int& GridCut::room_outwards(Tree tree, int node, int way) {
  return tree == Tree::kept ? nodes_[node].room[way] : nodes_[node + steps_[way]].room[way ^ 1];
}

int& GridCut::room_from_parent(int node) {
  const Node& own = nodes_[node];
  return room_outwards(own.tree, node + steps_[own.parent], own.parent ^ 1);
}

void GridCut::enqueue(int node) {
  if (nodes_[node].is_waiting) return;
  nodes_[node].is_waiting = true;
  waiting_[(first_waiting_ + waiting_count_++) % waiting_.size()] = node;
}

void GridCut::solve() {
  round_ = 0;
  for (int node = 0; node < std::ssize(nodes_); ++node) {
    Node& own = nodes_[node];
    own.tree = own.lean > 0 ? Tree::kept : own.lean < 0 ? Tree::dropped : Tree::none;
    own.parent = own.lean != 0 ? root : orphan;
    own.checked = own.height = 0;
    if (own.lean != 0) enqueue(node);
  }
  while (waiting_count_ > 0) {
    const int node = waiting_[first_waiting_];
    for (int way = grow(node); way >= 0; way = grow(node)) {
      ++round_;
      augment(node, way);
      while (!orphans_.empty()) {
        const int next = orphans_.back();
        orphans_.pop_back();
        adopt(next);
      }
    }
    nodes_[node].is_waiting = false;
    first_waiting_ = (first_waiting_ + 1) % waiting_.size();
    --waiting_count_;
  }
}

int GridCut::grow(int node) {
  const Node& own = nodes_[node];
  for (int way = 0; way < 4 && own.tree != Tree::none; ++way) {
    if (room_outwards(own.tree, node, way) == 0) continue;
    Node& other = nodes_[node + steps_[way]];
    if (other.tree == own.tree) continue;
    if (other.tree != Tree::none) return way;
    other.tree = own.tree;
    other.parent = way ^ 1;
    other.checked = own.checked;
    other.height = own.height + 1;
    enqueue(node + steps_[way]);
  }
  return -1;
}

void GridCut::make_orphan(int node) {
  nodes_[node].parent = orphan;
  orphans_.push_back(node);
}

void GridCut::augment(int node, int way) {
  const std::array ends{node, node + steps_[way]};
  int flow = room_outwards(nodes_[node].tree, node, way);
  for (int at : ends) {
    for (; nodes_[at].parent != root; at += steps_[nodes_[at].parent])
      flow = lesser(flow, room_from_parent(at));
    flow = lesser(flow, std::abs(nodes_[at].lean));
  }
  room_outwards(nodes_[node].tree, node, way) -= flow;
  room_outwards(nodes_[node].tree, ends[1], way ^ 1) += flow;
  for (int at : ends) {
    while (nodes_[at].parent != root) {
      const int up = nodes_[at].parent;
      room_outwards(nodes_[at].tree, at, up) += flow;
      room_from_parent(at) -= flow;
      if (room_from_parent(at) == 0) make_orphan(at);
      at += steps_[up];
    }
    nodes_[at].lean -= nodes_[at].tree == Tree::kept ? flow : -flow;
    if (nodes_[at].lean == 0) make_orphan(at);
  }
}

int GridCut::height_of(int node) {
  int height = 0, at = node;
  for (; nodes_[at].checked != round_ && nodes_[at].parent < root; ++height)
    at += steps_[nodes_[at].parent];
  if (nodes_[at].parent == orphan) return -1;
  if (nodes_[at].parent != root) height += nodes_[at].height;
  for (int left = height; node != at; node += steps_[nodes_[node].parent]) {
    nodes_[node].checked = round_;
    nodes_[node].height = left--;
  }
  return height;
}

void GridCut::adopt(int node) {
  Node& own = nodes_[node];
  const auto could_be_parent = [&](int way) {
    const int other = node + steps_[way];
    return nodes_[other].tree == own.tree && room_outwards(own.tree, other, way ^ 1) > 0;
  };
  int least = INT_MAX, best = -1;
  for (int way = 0; way < 4; ++way) {
    const int height = could_be_parent(way) ? height_of(node + steps_[way]) : -1;
    if (height >= 0 && height < least) least = height, best = way;
  }
  if (best >= 0) {
    own.parent = best;
    own.checked = round_;
    own.height = least + 1;
    return;
  }
  for (int way = 0; way < 4; ++way) {
    const int other = node + steps_[way];
    if (could_be_parent(way)) enqueue(other);
    if (nodes_[other].tree == own.tree && nodes_[other].parent == (way ^ 1)) make_orphan(other);
  }
  own.tree = Tree::none;
}

}  // namespace depthscope::selection
