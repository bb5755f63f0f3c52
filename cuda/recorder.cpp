#include "cuda/recorder.h"

#include "cuda/kernel_list.h"

namespace depthscope::cuda {

Graph Recorder::record(const Binding& binding, StageRange range, std::span<const Event> marks) {
  cudaGraph_t empty = nullptr;
  check(cudaGraphCreate(&empty, 0), "start a graph");
  graph_.reset(empty);
  last_ = nullptr;
  const auto mark = [&](size_t position) {
    if (!marks.empty()) append(cudaGraphAddEventRecordNode, marks[position].get(), "time a pass");
  };
  if (range.first == 0) mark(0);
  for (size_t position = range.first; position < range.end; ++position) {
    const Stage& stage = binding.stages()[position];
    for (Block& block : blocks_) block.is_taken = false;
    kernel_table().kernels[stage.kernel](*this, binding.calls(stage));
    mark(position + 1);
  }
  if (range.end == binding.stages().size())
    std::erase_if(blocks_, [](const Block& block) { return !block.is_needed; });
  return std::move(graph_);
}

void Recorder::start_plan() {
  for (Block& block : blocks_) block.is_needed = false;
}

template <class Add, class Content>
void Recorder::append(Add add, Content content, const char* action) {
  cudaGraphNode_t node = nullptr;
  check(add(&node, graph_.get(), last_ ? &last_ : nullptr, last_ ? 1 : 0, content), action);
  last_ = node;
}

void Recorder::enqueue(const void* entry, const Grid& grid, void** arguments) {
  const cudaKernelNodeParams kernel{.func = const_cast<void*>(entry),
                                    .gridDim = as_dim3(grid.blocks),
                                    .blockDim = as_dim3(grid.threads),
                                    .sharedMemBytes = static_cast<unsigned>(grid.shared_bytes),
                                    .kernelParams = arguments};
  append(cudaGraphAddKernelNode, &kernel, "launch a kernel");
}

void* Recorder::scratch_bytes(size_t bytes) {
  for (Block& block : blocks_) {
    if (block.is_taken || block.bytes != bytes) continue;
    block.is_taken = block.is_needed = true;
    return block.memory.get();
  }
  return blocks_.emplace_back(Block{allocate_device(bytes), bytes, true, true}).memory.get();
}

void Recorder::set_bytes(void* memory, size_t bytes, uint8_t byte) {
  if (bytes == 0) return;
  const cudaMemsetParams fill{
      .dst = memory, .pitch = bytes, .value = byte, .elementSize = 1, .width = bytes, .height = 1};
  append(cudaGraphAddMemsetNode, &fill, "clear scratch memory");
}

}  // namespace depthscope::cuda
