#pragma once

#include "core/binding.h"
#include "cuda/context.h"
#include "cuda/handles.h"

namespace depthscope::cuda {

// Turns a bound plan into a graph, and owns the scratch memory that the graph's kernels use.
class Recorder final : private Context {
 public:
  explicit Recorder(cudaStream_t stream) : stream_(stream) {}

  // `marks` is empty, or has an event for before each stage and one for after the last.
  Graph record(const Binding& binding, std::span<const Event> marks);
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

  void run_stages(const Binding& binding, std::span<const Event> marks);

  void enqueue(const void* entry, const Grid& grid, void** arguments) override;
  void* scratch_bytes(size_t bytes) override;
  void set_bytes(void* memory, size_t bytes, uint8_t byte) override;

  cudaStream_t stream_;
  std::vector<Block> blocks_;
  bool is_capturing_ = false;
};

}  // namespace depthscope::cuda
