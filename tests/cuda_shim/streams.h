#pragma once

#include <deque>
#include <memory>

#include "tests/cuda_shim/runtime.h"

namespace depthscope::shim {

struct Node {
  enum class Type { kernel, event, other };

  Type type = Type::other;
  // Called at each launch of the graph, for the work of that launch.
  std::function<Work(cudaStream_t)> issue;
  std::shared_ptr<const std::vector<std::byte>> arguments;
};

Node plain_node(Work work);
Node event_node(cudaEvent_t event);
void enqueue(cudaStream_t stream, const Node& node);

}  // namespace depthscope::shim

// NOLINTBEGIN(readability-identifier-naming)
struct CUgraph_st {
  std::deque<depthscope::shim::Node> nodes;
};

struct CUstream_st {
  std::deque<depthscope::shim::Work> queue;
  bool is_running = false;
};
// NOLINTEND(readability-identifier-naming)
