#pragma once

#include "core/binding.h"
#include "cuda/handles.h"

namespace depthscope::cuda {

// Planes on the GPU, ordered with the kernels of one stream.
class DeviceMemory final : public Memory {
 public:
  explicit DeviceMemory(cudaStream_t stream) : stream_(stream) {}

  std::shared_ptr<std::byte> allocate(size_t bytes) override;
  void clear(void* memory, size_t bytes) override;
  void upload(const PlaneView& host, const PlaneView& to) override;
  void download(const PlaneView& from, const PlaneView& host) override;

 private:
  void copy(const PlaneView& from, const PlaneView& to, cudaMemcpyKind direction);

  cudaStream_t stream_;
  Event copied_ = make_event();
};

}  // namespace depthscope::cuda
