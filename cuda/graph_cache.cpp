#include "cuda/graph_cache.h"

#include <algorithm>

namespace depthscope::cuda {
namespace {

// Two sides of history, two upload slots and four sets of surfaces.
constexpr size_t graphs_for_a_range = 16;

}  // namespace

void GraphCache::launch(const Binding& binding, StageRange range, std::span<const Event> marks) {
  key_.range = range;
  key_.parity = binding.parity();
  key_.first_mark = marks.empty() ? nullptr : marks.front().get();
  key_.calls.clear();
  for (const Stage& stage : binding.stages().subspan(range.first, range.end - range.first)) {
    for (const Call& call : binding.calls(stage))
      key_.calls.push_back({call.raw.data, call.raw.format, call.motion, call.surface});
  }
  const size_t objects = std::ranges::count_if(
      binding.plan().steps, [](const Step& step) { return step.object.has_value(); });
  Entry& entry = entry_for_key(graphs_for_a_range * (1 + objects));
  entry.last_used = ++launches_;
  if (!entry.is_current) adopt(entry, recorder_.record(binding, range, marks));
  check(cudaGraphLaunch(entry.graph.get(), stream_), "start the passes");
}

void GraphCache::start_plan() {
  for (Entry& entry : entries_) entry.is_current = false;
  recorder_.start_plan();
}

GraphCache::Entry& GraphCache::entry_for_key(size_t most_entries) {
  for (Entry& entry : entries_) {
    if (entry.key == key_) return entry;
  }
  if (entries_.size() < most_entries) return entries_.emplace_back(Entry{key_});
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
