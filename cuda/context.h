#pragma once

#include <initializer_list>

#include "core/call.h"

namespace depthscope::cuda {

struct Extent {
  int x = 1;
  int y = 1;
};

// The shape of a launch.
struct Grid {
  // Static and dynamic together. Every supported card has this much for a block.
  static constexpr size_t max_shared_bytes = 48 * size_t{1024};

  Extent blocks;
  Extent threads;           // in each block
  size_t shared_bytes = 0;  // for dynamic_shared()
};

// Where a pass's launches go. A pass is called more than once for each graph, and not at all for
// most frames, so what it asks for must depend on its calls alone.
class Context {
 public:
  virtual ~Context() = default;

  // Device memory, 256-byte aligned and holding anything, that lasts until the pass is done.
  template <class T>
  T* scratch(size_t count) {
    return static_cast<T*>(scratch_bytes(count * sizeof(T)));
  }
  // The same, with rows padded as a plane's are.
  template <class T>
  View<T> scratch_plane(Size size) {
    const int stride = round_up(size.width, row_padding);
    return {scratch<T>(static_cast<size_t>(stride) * size.height), size.width, size.height, stride};
  }
  // Sets every byte, in order with the launches.
  template <class T>
  void clear(T* memory, size_t count, uint8_t byte = 0) {
    set_bytes(memory, count * sizeof(T), byte);
  }
  template <class T>
  void clear(View<T> plane, uint8_t byte = 0) {
    clear(plane.data, static_cast<size_t>(plane.stride) * plane.height, byte);
  }

  // Passes use launch(), which checks the arguments' types.
  virtual void enqueue(const void* entry, const Grid& grid, void** arguments) = 0;

 private:
  virtual void* scratch_bytes(size_t bytes) = 0;
  virtual void set_bytes(void* memory, size_t bytes, uint8_t byte) = 0;
};

// The host's side of a pass, or of several fused.
using Kernel = void (*)(Context& context, Calls calls);

// Each kernel file <name>.cu defines `void add_<name>(Kernels& kernels)`. This hides KernelTable,
// whose strings and vectors would double nvcc's time.
class Kernels {
 public:
  virtual ~Kernels() = default;
  virtual void add(std::initializer_list<const char*> step_types, Kernel kernel) = 0;
};

}  // namespace depthscope::cuda
