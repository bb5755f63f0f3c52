#pragma once

#include "cuda/handles.h"

namespace depthscope::cuda {

// Launches straight into a stream of its own, with no graph. Scratch memory lasts as long as it.
class StreamContext : public Context {
 public:
  explicit StreamContext(int device_ordinal = 0) {
    use_device(device_ordinal);
    stream_ = make_stream();
  }

  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

  void enqueue(const void* entry, const Grid& grid, void** arguments) override {
    check(cudaLaunchKernel(entry, as_dim3(grid.blocks), as_dim3(grid.threads), arguments,
                           grid.shared_bytes, stream()),
          "launch a kernel");
  }

 private:
  void* scratch_bytes(size_t bytes) override {
    return memory_.emplace_back(allocate_device(bytes)).get();
  }
  void set_bytes(void* memory, size_t bytes, uint8_t byte) override {
    check(cudaMemsetAsync(memory, byte, bytes, stream()), "clear scratch memory");
  }

  Stream stream_;
  std::vector<DeviceBytes> memory_;
};

}  // namespace depthscope::cuda
