#pragma once

#include "core/owned_plane.h"
#include "cuda/surface.h"

namespace depthscope::cuda {

// A surface on an array of CUDA's own, in the format that the screen has for a plane.
class OwnedSurface {
 public:
  OwnedSurface(Kind kind, Size size) : kind_(kind), size_(size) {}

  [[nodiscard]] uint64_t handle() const { return surface_.handle(); }
  [[nodiscard]] cudaArray_t array() const { return array_.get(); }

  [[nodiscard]] OwnedPlane read(cudaStream_t stream) const {
    OwnedPlane plane(kind_, size_);
    const PlaneView to = plane.view();
    check(cudaMemcpy2DFromArrayAsync(to.data, to.pitch, array_.get(), 0, 0, to.row_bytes(),
                                     to.rows(), cudaMemcpyDeviceToHost, stream),
          "read a surface");
    synchronize(stream);
    return plane;
  }

 private:
  [[nodiscard]] cudaArray_t make_array() const {
    const cudaChannelFormatDesc format = texel_format(kind_);
    cudaArray_t array = nullptr;
    check(cudaMallocArray(&array, &format, size_.width, row_count(kind_, size_),
                          cudaArraySurfaceLoadStore),
          "make an array");
    return array;
  }

  Kind kind_;
  Size size_;
  Owned<cudaArray_t, cudaFreeArray> array_{make_array()};
  Surface surface_{array_.get()};
};

}  // namespace depthscope::cuda
