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

// Queues the node's work, or adds the node to the graph that the stream is capturing.
void enqueue(cudaStream_t stream, Node node);

}  // namespace depthscope::shim

// NOLINTBEGIN(readability-identifier-naming)
struct CUgraph_st {
  std::vector<depthscope::shim::Node> nodes;
};

struct CUstream_st {
  std::deque<depthscope::shim::Work> queue;
  std::unique_ptr<CUgraph_st> capture;
  bool is_running = false;
};
// NOLINTEND(readability-identifier-naming)
