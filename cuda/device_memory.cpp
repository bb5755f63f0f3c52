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

PlaneView Readback::read(PlaneId id, const PlaneView& plane) {
  PlaneView host = plane;
  for (const Copy& copy : std::span(copies_).first(used_)) {
    host.data = copy.memory.get();
    if (copy.id == id) return host;
  }
  if (used_ == copies_.size()) copies_.emplace_back();
  Copy& copy = copies_[used_];
  if (copy.bytes < plane.bytes()) copy = {id, allocate_pinned(plane.bytes()), plane.bytes()};
  copy.id = id;
  host.data = copy.memory.get();
  memory_.download(plane, host);
  ++used_;
  return host;
}

}  // namespace depthscope::cuda
