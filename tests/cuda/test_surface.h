#pragma once

#include <cstring>

#include "core/owned_plane.h"
#include "cuda/handles.h"

namespace depthscope::cuda {

// A surface on an array of CUDA's own, in the format that the screen has for a plane.
class TestSurface {
 public:
  TestSurface(Kind kind, Size size) : kind_(kind), size_(size) {
    cudaChannelFormatDesc format{32, 0, 0, 0, cudaChannelFormatKindFloat};
    if (kind == Kind::color) format = {8, 8, 8, 8, cudaChannelFormatKindUnsigned};
    if (kind == Kind::mask) format = {8, 0, 0, 0, cudaChannelFormatKindUnsigned};
    cudaArray_t array = nullptr;
    check(cudaMallocArray(&array, &format, size.width, row_count(kind, size),
                          cudaArraySurfaceLoadStore),
          "make an array");
    array_.reset(array);
    cudaResourceDesc resource;
    std::memset(&resource, 0, sizeof resource);
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    check(cudaCreateSurfaceObject(&handle_, &resource), "make a surface");
  }
  ~TestSurface() { static_cast<void>(cudaDestroySurfaceObject(handle_)); }
  TestSurface(const TestSurface&) = delete;
  TestSurface& operator=(const TestSurface&) = delete;

  [[nodiscard]] uint64_t handle() const { return handle_; }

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
  Kind kind_;
  Size size_;
  Owned<cudaArray_t, cudaFreeArray> array_;
  cudaSurfaceObject_t handle_ = 0;
};

}  // namespace depthscope::cuda
