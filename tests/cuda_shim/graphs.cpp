// Kernel launches, and the graphs that capture them.

#include <algorithm>
#include <cstring>
#include <set>

#include "cuda/context.h"
#include "tests/cuda_shim/block.h"
#include "tests/cuda_shim/streams.h"

struct CUgraphExec_st : CUgraph_st {};  // NOLINT(readability-identifier-naming)

namespace depthscope::shim {
namespace {

std::set<cudaGraphExec_t> executables;
thread_local int open_captures = 0;

void require_shape(dim3 grid, dim3 block, size_t shared_bytes) {
  constexpr cudaError_t status = cudaErrorInvalidConfiguration;
  require(grid.x > 0 && grid.x <= INT32_MAX && grid.y > 0 && grid.y <= 65535 && grid.z == 1,
          "a grid that is empty or too large", status);
  require(block.x > 0 && block.y > 0 && block.z == 1 && uint64_t{block.x} * block.y <= 1024,
          "a block that is empty or too large", status);
  require(shared_bytes <= cuda::Grid::max_shared_bytes, "over 48 KB of shared memory", status);
}

bool holds(const Node& node, uint64_t handle) {
  if (!node.arguments) return false;
  for (size_t at = 0; at + sizeof handle <= node.arguments->size(); at += sizeof handle) {
    if (std::memcmp(node.arguments->data() + at, &handle, sizeof handle) == 0) return true;
  }
  return false;
}

}  // namespace

bool is_any_stream_capturing_on_this_thread() { return open_captures > 0; }

bool is_held_by_graph(uint64_t handle) {
  for (cudaGraphExec_t graph : executables) {
    for (const Node& node : graph->nodes) {
      if (holds(node, handle)) return true;
    }
  }
  return false;
}

}  // namespace depthscope::shim

using namespace depthscope::shim;

cudaError_t cudaLaunchKernel(const void* entry, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return call([&] {
    require_shape(grid, block, shared_bytes);
    Launch launch{*static_cast<const Entry*>(entry), grid, block, shared_bytes};
    const auto packed = std::make_shared<std::vector<std::byte>>(8192);
    packed->resize(launch.entry.pack(arguments, packed->data()));
    launch.arguments = packed->data();
    const auto run = [launch, packed] {
      ++tally().kernels_run;
      const char* reason = run_grid(launch, settings().in_reverse);
      require(reason == nullptr, reason, cudaErrorLaunchFailure);
    };
    enqueue(stream, Node{Node::Type::kernel, [run](cudaStream_t) -> Work { return run; }, packed});
  });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  return call([&] {
    require(!is_capturing(stream), "a capture within a capture", cudaErrorIllegalState);
    stream->capture = std::make_unique<CUgraph_st>();
    ++open_captures;
    ++tally().captures;
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return query([&] {
    require(is_capturing(stream), "no capture to end", cudaErrorIllegalState);
    *graph = stream->capture.release();
    --open_captures;
    ++tally().live_objects;
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return release([&] { delete graph; });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  return call([&] {
    *executable = *executables.insert(new CUgraphExec_st{*graph}).first;
    ++tally().instantiations;
    ++tally().live_objects;
  });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* outcome) {
  bool fits = false;
  const cudaError_t status = call([&] {
    fits = std::ranges::equal(executable->nodes, graph->nodes, {}, &Node::type, &Node::type);
    outcome->result = fits ? cudaGraphExecUpdateSuccess : cudaGraphExecUpdateErrorTopologyChanged;
    if (fits) executable->nodes = graph->nodes;
  });
  return status == cudaSuccess && !fits ? cudaErrorGraphExecUpdateFailure : status;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return release([&] {
    require(executables.erase(executable) == 1, "destroying an unknown graph");
    delete executable;
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return call([&] {
    require(executables.contains(executable), "launching an unknown graph");
    for (const Node& node : executable->nodes) enqueue(stream, node);
  });
}
