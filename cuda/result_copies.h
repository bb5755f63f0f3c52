#pragma once

#include "core/buffer_pool.h"
#include "core/plan.h"
#include "core/result.h"
#include "cuda/handles.h"

namespace depthscope::cuda {

// Copies of the last run's planes, in pinned or in device memory. A graph freezes the addresses of
// its buffers, so those cannot be handed out themselves.
class ResultCopies {
 public:
  explicit ResultCopies(cudaStream_t stream) : stream_(stream) {}

  // Queues the copy, unless it already is.
  Result take(PlaneId id, const PlaneView& plane, Place place);
  void on_run();
  void on_load();

 private:
  struct Copy {
    PlaneId id;
    Place place;
    Allocation buffer;
  };

  BufferPool& pool(Place place) { return place == Place::host ? pinned_ : on_device_; }
  void give_back();

  cudaStream_t stream_;
  BufferPool pinned_{allocate_pinned}, on_device_{allocate_device};
  std::vector<Copy> copies_;
};

}  // namespace depthscope::cuda
