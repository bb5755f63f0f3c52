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

// Host copies of the last run's planes, in pinned memory that is kept from frame to frame.
class Readback {
 public:
  explicit Readback(Memory& memory) : memory_(memory) {}

  PlaneView read(PlaneId id, const PlaneView& plane);
  void expire() { used_ = 0; }

 private:
  struct Copy {
    PlaneId id = no_plane;
    PinnedBytes memory;
    size_t bytes = 0;
  };

  Memory& memory_;
  std::vector<Copy> copies_;
  size_t used_ = 0;
};

}  // namespace depthscope::cuda
