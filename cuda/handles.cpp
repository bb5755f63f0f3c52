#include "cuda/handles.h"

namespace depthscope::cuda {
namespace {

// After one of these, all CUDA work fails until the process restarts. They are numbers because
// older toolkits lack some of the names.
bool is_sticky(int code) {
  return code == 226 || code == 700 || code == 702 || code == 710 || (code >= 714 && code <= 719) ||
         code == 721 || code == 810 || code == 911;
}

const char* remedy(cudaError_t status) {
  if (is_sticky(status)) return "restart depthscope to use the GPU again, or use --backend cpu";
  switch (status) {
    case cudaErrorMemoryAllocation: return "close other programs on the GPU, or use --backend cpu";
    case cudaErrorNoKernelImageForDevice: return "build with CMAKE_CUDA_ARCHITECTURES=native";
    case cudaErrorUnsupportedPtxVersion: return "update the NVIDIA driver";
    default: return "run `depthscope doctor`, or use --backend cpu";
  }
}

}  // namespace

std::string describe_status(cudaError_t status) {
  return fmt::format("{} (error {})", cudaGetErrorString(status), static_cast<int>(status));
}

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  throw Failure(
      fmt::format("CUDA could not {}: {}; {}", action, describe_status(status), remedy(status)));
}

void use_device(int ordinal) { check(cudaSetDevice(ordinal), "open the GPU"); }

Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  return Stream(stream);
}

Event make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "create an event");
  return Event(event);
}

DeviceBytes allocate_device(size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "allocate GPU memory");
  return DeviceBytes(static_cast<std::byte*>(memory));
}

PinnedBytes allocate_pinned(size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, bytes), "allocate pinned memory");
  return PinnedBytes(static_cast<std::byte*>(memory));
}

void record(const Event& event, cudaStream_t stream) {
  check(cudaEventRecord(event.get(), stream), "record an event");
}

void wait_in_stream(cudaStream_t stream, const Event& event) {
  check(cudaStreamWaitEvent(stream, event.get(), cudaEventWaitDefault), "order its streams");
}

bool has_happened(const Event& event) {
  const cudaError_t status = cudaEventQuery(event.get());
  if (status == cudaErrorNotReady) return false;
  check(status, "run the passes");
  return true;
}

void synchronize(cudaStream_t stream, const Event& marker) {
  check(cudaEventRecord(marker.get(), stream), "run the passes");
  check(cudaEventSynchronize(marker.get()), "run the passes");
}

void drain(cudaStream_t stream, const Event& marker) noexcept {
  static_cast<void>(cudaEventRecord(marker.get(), stream));
  static_cast<void>(cudaEventSynchronize(marker.get()));
}

}  // namespace depthscope::cuda
