#pragma once

#include <cuda_runtime_api.h>

#include <cstring>
#include <memory>
#include <string>

#include "cuda/context.h"
#include "cuda/device.h"

namespace depthscope::cuda {

std::string describe_status(cudaError_t status);

// Throws Failure unless `status` is success. `action` completes "CUDA could not ...". A fault
// inside a kernel is reported by whichever call comes next, so every call is checked.
void check(cudaError_t status, const char* action);

// A descriptor's reserved fields must be zero, and `{}` clears only the first member of a union.
template <class Descriptor>
void zero(Descriptor& descriptor) {
  std::memset(&descriptor, 0, sizeof descriptor);
}

// Releasing fails only after an error that was already reported.
template <auto Release>
struct Releaser {
  template <class T>
  void operator()(T* handle) const {
    static_cast<void>(Release(handle));
  }
};

template <class Handle, auto Release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<Release>>;

using Stream = Owned<cudaStream_t, cudaStreamDestroy>;
using Event = Owned<cudaEvent_t, cudaEventDestroy>;
using Graph = Owned<cudaGraph_t, cudaGraphDestroy>;
using GraphExec = Owned<cudaGraphExec_t, cudaGraphExecDestroy>;
using DeviceBytes = Owned<std::byte*, cudaFree>;
using PinnedBytes = Owned<std::byte*, cudaFreeHost>;

// The choice of device is per thread, so every entry point starts with this.
void use_device(int ordinal);

// Never ordered with the default stream.
Stream make_stream();
// By default, one that a thread sleeps on. CUDA's other waits keep a core busy, unless the whole
// device is set otherwise, which is not a library's to do.
Event make_event(unsigned flags = cudaEventDisableTiming | cudaEventBlockingSync);
DeviceBytes allocate_device(size_t bytes);
PinnedBytes allocate_pinned(size_t bytes);

inline dim3 as_dim3(Extent extent) { return dim3(extent.x, extent.y); }
void record(const Event& event, cudaStream_t stream);
void wait_in_stream(cudaStream_t stream, const Event& event);
// Never waits.
bool has_happened(const Event& event);
// Sleeps until the stream's work is done. What waits each frame keeps a `marker` of its own.
void synchronize(cudaStream_t stream, const Event& marker = make_event());
// The same for destructors, which have no use for an error.
void drain(cudaStream_t stream, const Event& marker) noexcept;

}  // namespace depthscope::cuda
