// Kernel launches and graphs. Streams cannot be captured here: a program's cudaDeviceSynchronize
// would break that, so code that tries it must fail to link.

#include <algorithm>
#include <cstring>
#include <set>
#include <span>

#include "cuda/context.h"
#include "tests/cuda_shim/block.h"
#include "tests/cuda_shim/streams.h"

struct CUgraphExec_st : CUgraph_st {};  // NOLINT(readability-identifier-naming)

namespace depthscope::shim {
namespace {

std::set<cudaGraphExec_t> executables;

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

Node kernel_node(const cudaKernelNodeParams& kernel) {
  require_shape(kernel.gridDim, kernel.blockDim, kernel.sharedMemBytes);
  Launch launch{*static_cast<const Entry*>(kernel.func), kernel.gridDim, kernel.blockDim,
                kernel.sharedMemBytes};
  const auto packed = std::make_shared<std::vector<std::byte>>(8192);
  packed->resize(launch.entry.pack(kernel.kernelParams, packed->data()));
  launch.arguments = packed->data();
  const auto run = [launch, packed] {
    ++tally().kernels_run;
    tally().functions_run.insert(launch.entry.kernel);
    const char* reason = run_grid(launch, settings().in_reverse);
    require(reason == nullptr, reason, cudaErrorLaunchFailure);
  };
  return {Node::Type::kernel, [run](cudaStream_t) -> Work { return run; }, packed};
}

// Nodes run in the order of their adding here, so each must wait for the one before.
void add_node(cudaGraphNode_t* added, cudaGraph_t graph, std::span<const cudaGraphNode_t> after,
              Node node) {
  std::deque<Node>& nodes = graph->nodes;
  const auto last = [&] { return reinterpret_cast<cudaGraphNode_t>(&nodes.back()); };
  require(nodes.empty() ? after.empty() : std::ranges::count(after, last()) == 1,
          "a node that does not wait for the one before");
  nodes.push_back(std::move(node));
  *added = last();
}

}  // namespace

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
    enqueue(stream, kernel_node({const_cast<void*>(entry), grid, block,
                                 static_cast<unsigned>(shared_bytes), arguments}));
  });
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned /*flags*/) {
  return call([&] {
    *graph = new CUgraph_st;
    ++tally().graphs;
    ++tally().live_objects;
  });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* added, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaKernelNodeParams* kernel) {
  return call([&] { add_node(added, graph, {after, count}, kernel_node(*kernel)); });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* added, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaMemsetParams* fill) {
  return call([&] {
    require(fill->elementSize == 1 && fill->height == 1, "a memset of other than a row of bytes");
    add_node(added, graph, {after, count},
             plain_node(memset_work(fill->dst, fill->value, fill->width)));
  });
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* added, cudaGraph_t graph,
                                        const cudaGraphNode_t* after, size_t count,
                                        cudaEvent_t event) {
  return call([&] { add_node(added, graph, {after, count}, event_node(event)); });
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
    if (fits && !settings().ignores_graph_updates) executable->nodes = graph->nodes;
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
