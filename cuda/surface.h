#pragma once

#include "core/plane.h"
#include "cuda/handles.h"

namespace depthscope::cuda {

// The texels of the image that shows a plane.
cudaChannelFormatDesc texel_format(Kind kind);

// Lets kernels write to an array that was made with cudaArraySurfaceLoadStore.
class Surface {
 public:
  explicit Surface(cudaArray_t array);
  ~Surface() { static_cast<void>(cudaDestroySurfaceObject(handle_)); }
  Surface(const Surface&) = delete;
  Surface& operator=(const Surface&) = delete;

  [[nodiscard]] uint64_t handle() const { return handle_; }

 private:
  cudaSurfaceObject_t handle_ = 0;
};

}  // namespace depthscope::cuda
