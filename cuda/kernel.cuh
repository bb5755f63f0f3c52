#pragma once

// All that a file in passes/ needs. docs/gpu.md lists what else kernels may use.

#include <type_traits>

#include "cuda/context.h"

namespace depthscope::cuda {

// The host shim has its own of these three.
#ifdef __CUDACC__
// The block's one T in shared memory, holding anything at first. Several arrays go in one struct.
template <class T>
__device__ __forceinline__ T& shared() {
  __shared__ __align__(16) unsigned char bytes[sizeof(T)];
  return *reinterpret_cast<T*>(bytes);
}

// The block's Grid::shared_bytes of shared memory, 16-byte aligned and holding anything at first.
template <class T>
__device__ __forceinline__ T* dynamic_shared() {
  extern __shared__ __align__(16) unsigned char dynamic_bytes[];
  return reinterpret_cast<T*>(dynamic_bytes);
}

template <class... Parameters>
const void* entry_point(void (*kernel)(Parameters...)) {
  return reinterpret_cast<const void*>(kernel);
}
#endif

// For an argument whose arrays a kernel indexes, which would otherwise be copied for each thread.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define DS_IN_PLACE const
#else
#define DS_IN_PLACE const __grid_constant__
#endif

// In place of kernel<<<...>>>(arguments). They are copied, and pointers must be to device memory.
template <class... Parameters>
void launch(Context& context, void (*kernel)(Parameters...), const Grid& grid,
            std::type_identity_t<Parameters>... arguments) {
  static_assert((std::is_trivially_copyable_v<Parameters> && ...));
  static_assert((sizeof(Parameters) + ...) <= 4000, "a kernel takes at most 4 KB of arguments");
  void* addresses[] = {static_cast<void*>(&arguments)...};
  context.enqueue(entry_point(kernel), grid, addresses);
}

// Enough blocks for each to take one `tile` of `size`.
inline Grid tile_grid(Size size, Extent tile, Extent threads, size_t shared_bytes = 0) {
  return {{divide_up(size.width, tile.x), divide_up(size.height, tile.y)}, threads, shared_bytes};
}
// A thread for each pixel, at (thread_x(), thread_y()), and some past the edges.
inline Grid pixel_grid(Size size) { return tile_grid(size, {32, 8}, {32, 8}); }
// A thread for each four pixels, from (4 * thread_x(), thread_y()), and some past the edges.
inline Grid quad_grid(Size size) { return tile_grid(size, {128, 8}, {32, 8}); }

__device__ __forceinline__ int thread_x() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ __forceinline__ int thread_y() { return blockIdx.y * blockDim.y + threadIdx.y; }
// The thread's position in its block. A warp is 32 in a row.
__device__ __forceinline__ int thread_rank() { return threadIdx.y * blockDim.x + threadIdx.x; }

// Four pixels side by side, moved as one. The first one's x is a multiple of 4.
template <class T>
struct alignas(4 * sizeof(T) < 16 ? 4 * sizeof(T) : 16) Quad {
  T lanes[4];

  DS_PIXEL T& operator[](int lane) { return lanes[lane]; }
  DS_PIXEL const T& operator[](int lane) const { return lanes[lane]; }
};

namespace detail {
// nvcc splits the copy of a struct into its members, and does not always join them again.
template <class T>
using QuadBits = std::conditional_t<sizeof(T) == 1, unsigned, uint4>;

// By value: copying straight from device memory would read it a byte at a time.
template <class To, class From>
__device__ __forceinline__ To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}
}  // namespace detail

// Four levels of a mask as one word, for the instructions that work on bytes, and back.
__device__ __forceinline__ unsigned as_word(Quad<uint8_t> levels) {
  return detail::same_bits<unsigned>(levels);
}
__device__ __forceinline__ Quad<uint8_t> as_levels(unsigned word) {
  return detail::same_bits<Quad<uint8_t>>(word);
}

// (x, y) must be in the plane. Lanes past its width come from the row's padding and hold anything.
template <class T>
__device__ __forceinline__ auto load_quad(View<T> plane, int x, int y) {
  using Pixels = Quad<std::remove_const_t<T>>;
  if constexpr (sizeof(T) == 1 || sizeof(T) == 4) {
    return detail::same_bits<Pixels>(
        *reinterpret_cast<const detail::QuadBits<T>*>(&plane.at(x, y)));
  } else {
    return *reinterpret_cast<const Pixels*>(&plane.at(x, y));
  }
}

template <class T>
__device__ __forceinline__ void store_quad(View<T> plane, int x, int y, const Quad<T>& pixels) {
  if constexpr (sizeof(T) == 1 || sizeof(T) == 4) {
    using Bits = detail::QuadBits<T>;
    *reinterpret_cast<Bits*>(&plane.at(x, y)) = detail::same_bits<Bits>(pixels);
  } else {
    *reinterpret_cast<Quad<T>*>(&plane.at(x, y)) = pixels;
  }
}

// Where a step's pixels go: its plane, unless a fusion keeps that to itself, and the image on the
// screen, if it is shown. T is float, uint8_t or Rgba. A tensor has 3 * height rows.
template <class T>
struct Output {
  View<T> plane;
  cudaSurfaceObject_t surface = 0;

  Output() = default;
  explicit Output(const Call& call) : plane(call.out.as<T>()), surface(call.surface) {}
  // Lets a kernel write to scratch memory as it would to a step's plane.
  explicit Output(View<T> scratch) : plane(scratch) {}

  [[nodiscard]] DS_PIXEL Size size() const { return {plane.width, plane.height}; }
  [[nodiscard]] DS_PIXEL bool contains(int x, int y) const { return plane.contains(x, y); }

  // For both, contains(x, y) must hold: a store off a surface kills the kernel.
  __device__ __forceinline__ void store(int x, int y, T pixel) const {
    if (plane.data != nullptr) plane.at(x, y) = pixel;
    if (surface != 0) show(x, y, pixel);
  }
  __device__ __forceinline__ void store(int x, int y, const Quad<T>& pixels) const {
    if (plane.data != nullptr) store_quad(plane, x, y, pixels);
    if (surface == 0) return;
    // A surface has no padding, and takes stores of exactly one texel.
    for (int lane = 0; lane < 4; ++lane) {
      if (x + lane < plane.width) show(x + lane, y, pixels[lane]);
    }
  }

 private:
  __device__ __forceinline__ void show(int x, int y, T pixel) const {
    using Texel = std::conditional_t<std::is_same_v<T, Rgba>, uchar4, T>;
    surf2Dwrite(detail::same_bits<Texel>(pixel), surface, x * static_cast<int>(sizeof(T)), y);
  }
};

}  // namespace depthscope::cuda
