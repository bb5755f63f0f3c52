// Device and pinned memory, and copies between them.

#include <sanitizer/asan_interface.h>

#include <map>

#include "tests/cuda_shim/junk.h"
#include "tests/cuda_shim/runtime.h"

namespace depthscope::shim {
namespace {

class Heap {
 public:
  void* allocate(size_t bytes) {
    Junk memory(bytes);
    std::byte* start = memory.data();
    blocks_.emplace(start, std::move(memory));
    ++tally().allocations;
    ++tally().live_objects;
    return start;
  }

  void free(void* memory) {
    drain_all_streams();
    require(blocks_.erase(static_cast<std::byte*>(memory)) == 1, "freeing unknown memory");
  }

  [[nodiscard]] bool holds(const void* memory, size_t bytes) const {
    const auto* start = static_cast<const std::byte*>(memory);
    auto after = blocks_.upper_bound(start);
    if (after == blocks_.begin()) return false;
    const Junk& block = (--after)->second;
    return start + bytes <= block.data() + block.size();
  }

  void mark_all(void (*mark)(const volatile void*, size_t)) const {
    for (const auto& [start, block] : blocks_) mark(start, block.size());
  }

 private:
  std::map<const std::byte*, Junk> blocks_;
};

Heap device_heap, pinned_heap;
int access_depth = 0;

}  // namespace

void copy_rows(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t row_bytes,
               size_t rows) {
  for (size_t row = 0; row < rows; ++row) {
    std::memcpy(static_cast<char*>(to) + row * to_pitch,
                static_cast<const char*>(from) + row * from_pitch, row_bytes);
  }
}

Work memset_work(void* memory, int value, size_t bytes) {
  require(device_heap.holds(memory, bytes), "a memset outside device memory");
  return [=] { std::memset(memory, value, bytes); };
}

DeviceAccess::DeviceAccess() {
  if (access_depth++ == 0) device_heap.mark_all(__asan_unpoison_memory_region);
}

DeviceAccess::~DeviceAccess() {
  if (--access_depth == 0) device_heap.mark_all(__asan_poison_memory_region);
}

}  // namespace depthscope::shim

using namespace depthscope::shim;

cudaError_t cudaMalloc(void** memory, size_t bytes) {
  return call([&] {
    *memory = device_heap.allocate(bytes);
    __asan_poison_memory_region(*memory, bytes);
  });
}

cudaError_t cudaMallocHost(void** memory, size_t bytes) {
  return call([&] { *memory = pinned_heap.allocate(bytes); });
}

cudaError_t cudaFree(void* memory) {
  return release([&] { device_heap.free(memory); });
}

cudaError_t cudaFreeHost(void* memory) {
  return release([&] { pinned_heap.free(memory); });
}

cudaError_t cudaMemsetAsync(void* memory, int value, size_t bytes, cudaStream_t stream) {
  return call([&] { enqueue(stream, memset_work(memory, value, bytes)); });
}

// The host's side is read or written when the stream gets there, whether it is pinned or not.
cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t row_bytes, size_t rows, cudaMemcpyKind direction,
                              cudaStream_t stream) {
  return call([&] {
    require(rows > 0 && row_bytes <= to_pitch && row_bytes <= from_pitch,
            "a pitch shorter than a row", cudaErrorInvalidPitchValue);
    const bool to_device = device_heap.holds(to, to_pitch * (rows - 1) + row_bytes);
    const bool from_device = device_heap.holds(from, from_pitch * (rows - 1) + row_bytes);
    require(to_device == (direction != cudaMemcpyDeviceToHost) &&
                from_device == (direction != cudaMemcpyHostToDevice),
            "a copy outside device memory, or in the wrong direction");
    if (!to_device) ++tally().downloads;
    enqueue(stream, [=] { copy_rows(to, to_pitch, from, from_pitch, row_bytes, rows); });
  });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind direction,
                            cudaStream_t stream) {
  const cudaError_t status = call([&] {
    require(direction != cudaMemcpyHostToDevice || pinned_heap.holds(from, bytes),
            "an upload from pageable memory, which cannot overlap with kernels");
  });
  if (status != cudaSuccess) return status;
  return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, direction, stream);
}
