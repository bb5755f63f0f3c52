#pragma once

#include <memory>
#include <vector>

#include "core/parallel.h"
#include "core/plane.h"

namespace depthscope::cpu {

// Zeroed and 256-byte aligned, with as much again to spare on each side, so that a vector loaded
// a few pixels off either end stays inside the allocation.
std::shared_ptr<std::byte> allocate_padded(size_t bytes);

// An array for each worker of a parallel_for.
template <class T>
struct PerWorker {
  T* first;
  size_t stride;

  T* operator[](int worker) const { return first + worker * stride; }
};

// Scratch memory for one kernel at a time. It only grows, so that frames after the first allocate
// nothing. It holds whatever the last kernel left. Take it before the parallel loop.
class Workspace {
 public:
  template <class T>
  T* take(size_t count) {
    return reinterpret_cast<T*>(take_bytes(count * sizeof(T)));
  }
  template <class T>
  View<T> take_plane(Size size) {
    const int stride = round_up(size.width, row_padding);
    return {take<T>(static_cast<size_t>(stride) * size.height), size.width, size.height, stride};
  }
  template <class T>
  PerWorker<T> take_per_worker(size_t count) {
    const size_t stride =
        round_up<size_t>(count, 128);  // keeps workers off each other's cache lines
    return {take<T>(stride * thread_count()), stride};
  }
  void release_all() { taken_ = 0; }

 private:
  struct Block {
    std::shared_ptr<std::byte> memory;
    size_t bytes = 0;
  };

  std::byte* take_bytes(size_t bytes);

  std::vector<Block> blocks_;
  size_t taken_ = 0;
};

}  // namespace depthscope::cpu
