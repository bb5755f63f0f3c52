#include "cuda/graph_cache.h"

#include <algorithm>

namespace depthscope::cuda {
namespace {

// Two sides of history, two upload slots and four sets of surfaces.
constexpr size_t max_graphs = 16;

}  // namespace

void GraphCache::launch(Binding& binding, std::span<const Event> marks) {
  key_.parity = binding.parity();
  key_.first_mark = marks.empty() ? nullptr : marks.front().get();
  key_.calls.clear();
  for (const Call& call : binding.calls()) {
    key_.calls.push_back({call.raw.data, call.raw.format, call.motion, call.surface});
  }
  Entry& entry = entry_for_key();
  entry.last_used = ++launches_;
  if (!entry.is_current) adopt(entry, recorder_.record(binding, marks));
  check(cudaGraphLaunch(entry.graph.get(), stream_), "start the passes");
}

void GraphCache::start_plan() {
  for (Entry& entry : entries_) entry.is_current = false;
  recorder_.start_plan();
}

GraphCache::Entry& GraphCache::entry_for_key() {
  for (Entry& entry : entries_) {
    if (entry.key == key_) return entry;
  }
  if (entries_.size() < max_graphs) return entries_.emplace_back(Entry{key_});
  Entry& oldest = *std::ranges::min_element(entries_, {}, &Entry::last_used);
  oldest.key = key_;
  oldest.is_current = false;
  return oldest;
}

void GraphCache::adopt(Entry& entry, const Graph& graph) {
  // An update leaves launches that are already queued alone. It is refused when the nodes differ.
  cudaGraphExecUpdateResultInfo outcome{};
  if (!entry.graph ||
      cudaGraphExecUpdate(entry.graph.get(), graph.get(), &outcome) != cudaSuccess) {
    cudaGraphExec_t fresh = nullptr;
    check(cudaGraphInstantiate(&fresh, graph.get(), 0), "build a graph");
    entry.graph.reset(fresh);
  }
  entry.is_current = true;
}

}  // namespace depthscope::cuda
