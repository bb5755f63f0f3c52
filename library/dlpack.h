#pragma once

#include <dlpack/dlpack.h>

#include <vector>

#include "core/raw_view.h"
#include "core/result.h"

// Pixels as the arrays that NumPy, PyTorch and CuPy exchange.
namespace depthscope::library {

struct Array {
  void* data = nullptr;
  DLDevice device{kDLCPU, 0};
  DLDataType type{};
  std::vector<int64_t> shape, strides;  // strides are in bytes
  std::shared_ptr<const void> owner;

  [[nodiscard]] bool is_on_device() const {
    return device.device_type == kDLCUDA || device.device_type == kDLCUDAManaged;
  }
};

// [H, W], or [H, W, C] where it has channels. `gpu` is the ordinal of any device memory.
Array array_of(const RawView& pixels, std::shared_ptr<const void> owner, int gpu);
// The same, and a tensor is [3, H, W].
Array array_of(const Result& plane, int gpu);
// Takes it over: its deleter is called when the last copy goes.
Array array_of(DLManagedTensor* tensor);

// `stream` is the one on which device memory is ready. Throws Error unless it is rows of pixels.
RawView image_in(const Array& array, bool is_bgr, void* stream);

// Its strides must be whole elements. The borrower calls its deleter. It may do so with kernels
// still queued on any stream, so device memory is then held back until reclaim_lent_memory().
DLManagedTensor* lend(const Array& array);
// Lets go of that memory, once the GPU is done with it. Where there is none it does not wait.
void reclaim_lent_memory();

}  // namespace depthscope::library
