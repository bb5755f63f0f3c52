#include "cuda/device_memory.h"

namespace depthscope::cuda {

std::shared_ptr<std::byte> DeviceMemory::allocate(size_t bytes) {
  std::shared_ptr<std::byte> memory = allocate_device(bytes);
  clear(memory.get(), bytes);
  return memory;
}

void DeviceMemory::clear(void* memory, size_t bytes) {
  if (bytes > 0) check(cudaMemsetAsync(memory, 0, bytes, stream_), "clear a plane");
}

void DeviceMemory::upload(const PlaneView& host, const PlaneView& to) {
  copy(host, to, cudaMemcpyHostToDevice);
}

void DeviceMemory::download(const PlaneView& from, const PlaneView& host) {
  copy(from, host, cudaMemcpyDeviceToHost);
}

void DeviceMemory::copy(const PlaneView& from, const PlaneView& to, cudaMemcpyKind direction) {
  check(cudaMemcpy2DAsync(to.data, to.pitch, from.data, from.pitch, from.row_bytes(), from.rows(),
                          direction, stream_),
        "copy a plane");
  synchronize(stream_, copied_);
}

}  // namespace depthscope::cuda
