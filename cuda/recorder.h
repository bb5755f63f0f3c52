#pragma once

#include "core/binding.h"
#include "cuda/context.h"
#include "cuda/handles.h"

namespace depthscope::cuda {

// The stages that one graph runs: all of a plan's, unless it has objects.
struct StageRange {
  size_t first = 0, end = 0;
  bool operator==(const StageRange&) const = default;
};

// Turns a bound plan into a graph, and owns the scratch memory that the graph's kernels use.
// Nodes are added one by one, since capturing a stream fails if another thread of the program
// calls cudaDeviceSynchronize meanwhile.
class Recorder final : private Context {
 public:
  // `marks` is empty, or has an event for before the plan's first stage and one for after each.
  Graph record(const Binding& binding, StageRange range, std::span<const Event> marks);
  // The graphs so far will not run again, so scratch memory that the next one leaves unused can go.
  void start_plan();

 private:
  // Stages run one after another, so they share blocks of equal size.
  struct Block {
    DeviceBytes memory;
    size_t bytes = 0;
    bool is_taken = false;   // by the present stage
    bool is_needed = false;  // by the present plan
  };

  // Adds a node that runs after all those so far.
  template <class Add, class Content>
  void append(Add add, Content content, const char* action);

  void enqueue(const void* entry, const Grid& grid, void** arguments) override;
  void* scratch_bytes(size_t bytes) override;
  void set_bytes(void* memory, size_t bytes, uint8_t byte) override;

  std::vector<Block> blocks_;
  Graph graph_;
  cudaGraphNode_t last_ = nullptr;
};

}  // namespace depthscope::cuda
