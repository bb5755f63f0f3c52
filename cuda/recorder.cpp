#include "cuda/recorder.h"

#include "cuda/kernel_list.h"

namespace depthscope::cuda {

Graph Recorder::record(const Binding& binding, std::span<const Event> marks) {
  // Nothing may be allocated during a capture, so a dry run takes the scratch memory first.
  run_stages(binding, {});
  std::erase_if(blocks_, [](const Block& block) { return !block.is_needed; });

  check(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeThreadLocal), "start a graph");
  is_capturing_ = true;
  std::exception_ptr failure;
  try {
    run_stages(binding, marks);
  } catch (...) {
    failure = std::current_exception();
  }
  is_capturing_ = false;
  cudaGraph_t captured = nullptr;
  const cudaError_t status = cudaStreamEndCapture(stream_, &captured);
  Graph graph(captured);
  if (failure) std::rethrow_exception(failure);
  check(status, "finish a graph");
  return graph;
}

void Recorder::start_plan() {
  for (Block& block : blocks_) block.is_needed = false;
}

void Recorder::run_stages(const Binding& binding, std::span<const Event> marks) {
  const auto mark = [&] {
    if (marks.empty()) return;
    // An ordinary record would only order the capture, and never happen when the graph runs.
    check(cudaEventRecordWithFlags(marks.front().get(), stream_, cudaEventRecordExternal),
          "time a pass");
    marks = marks.subspan(1);
  };
  for (const Stage& stage : binding.stages()) {
    mark();
    for (Block& block : blocks_) block.is_taken = false;
    kernel_table().kernels[stage.kernel](*this, binding.calls(stage));
  }
  mark();
}

void Recorder::enqueue(const void* entry, const Grid& grid, void** arguments) {
  if (is_capturing_) launch_kernel(entry, grid, arguments, stream_);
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
  if (!is_capturing_ || bytes == 0) return;
  check(cudaMemsetAsync(memory, byte, bytes, stream_), "clear scratch memory");
}

}  // namespace depthscope::cuda
