#pragma once

#include "cuda/recorder.h"

namespace depthscope::cuda {

// A graph freezes its kernels' arguments, so a plan needs one for each way in which its calls vary
// from frame to frame: the side of the history, the raw images and the surfaces.
class GraphCache {
 public:
  explicit GraphCache(cudaStream_t stream) : stream_(stream) {}

  // Queues those stages' calls as they now stand. See Recorder::record for `marks`.
  void launch(const Binding& binding, StageRange range, std::span<const Event> marks);
  // For another plan. The graphs stay, since updating one is much quicker than making one.
  void start_plan();
  void clear() { entries_.clear(); }

 private:
  struct CallKey {
    const std::byte* raw_data;
    RawFormat raw_format;
    const Motion* motion;
    uint64_t surface;
    bool operator==(const CallKey&) const = default;
  };
  struct Key {
    StageRange range;
    int parity = 0;
    cudaEvent_t first_mark = nullptr;
    std::vector<CallKey> calls;
    bool operator==(const Key&) const = default;
  };
  struct Entry {
    Key key;
    GraphExec graph;
    bool is_current = false;
    uint64_t last_used = 0;
  };

  Entry& entry_for_key(size_t most_entries);
  static void adopt(Entry& entry, const Graph& graph);

  cudaStream_t stream_;
  Recorder recorder_;
  std::vector<Entry> entries_;
  Key key_;  // kept for its memory
  uint64_t launches_ = 0;
};

}  // namespace depthscope::cuda
