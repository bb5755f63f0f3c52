#pragma once

// Runs the maths in core/passes as it stands, as cpu/each_pixel-inl.h does.

#include <utility>

#include "cuda/kernel.cuh"

namespace depthscope::cuda {

namespace detail {
// What a thread of map_kernel holds of one input: four pixels of a plane, or one value for all.
template <class Input>
struct Held;

template <class T>
struct Held<View<const T>> {
  Quad<T> pixels;

  __device__ __forceinline__ Held(View<const T> plane, int x, int y)
      : pixels(load_quad(plane, x, y)) {}
  DS_PIXEL const T& operator[](int lane) const { return pixels[lane]; }
  DS_PIXEL void write_back() const {}
};

template <class T>
struct Held<View<T>> {
  View<T> place;
  Quad<T> pixels{};

  __device__ __forceinline__ Held(View<T> plane, int x, int y) : place{&plane.at(x, y)} {}
  DS_PIXEL T& operator[](int lane) { return pixels[lane]; }
  __device__ __forceinline__ void write_back() const { store_quad(place, 0, 0, pixels); }
};

template <class T>
struct Held<const T*> {
  T value;

  DS_PIXEL Held(const T* at, int /*x*/, int /*y*/) : value(*at) {}
  DS_PIXEL const T& operator[](int /*lane*/) const { return value; }
  DS_PIXEL void write_back() const {}
};

template <class T, class Block, class... Holdings>
__device__ __forceinline__ Quad<T> map_quad(const Block& block, Holdings... held) {
  Quad<T> results;
#pragma unroll
  for (int lane = 0; lane < 4; ++lane) results[lane] = block.apply(held[lane]...);
  (held.write_back(), ...);
  return results;
}

template <class T, class Block, class... Inputs>
__global__ void map_kernel(Output<T> out, Block block, Inputs... inputs) {
  const int x = 4 * thread_x(), y = thread_y();
  if (out.contains(x, y)) out.store(x, y, map_quad<T>(block, Held<Inputs>(inputs, x, y)...));
}

template <class T, class Block, class... Inputs>
__global__ void each_pixel_kernel(Output<T> out, Block block, Inputs... inputs) {
  const int x = thread_x(), y = thread_y();
  if (out.contains(x, y)) out.store(x, y, block.at(x, y, inputs...));
}
}  // namespace detail

// Gives each pixel `block.apply(the inputs' pixels there...)`.
template <class T, class Block, class... Inputs>
void map_pixels(Context& context, Output<T> out, const Block& block, Inputs... inputs) {
  launch(context, detail::map_kernel<T, Block, Inputs...>, quad_grid(out.size()), out, block,
         inputs...);
}

// Gives each pixel `block.at(x, y, inputs...)`.
template <class T, class Block, class... Inputs>
void each_pixel(Context& context, Output<T> out, const Block& block, Inputs... inputs) {
  launch(context, detail::each_pixel_kernel<T, Block, Inputs...>, pixel_grid(out.size()), out,
         block, inputs...);
}

// The `loops` of a pass's compute function; see docs/adding-a-pass.md.
class PixelLoops {
 public:
  PixelLoops(Context& context, const Call& call) : context_(context), call_(call) {}

  template <class Block, class... Inputs>
  void map_pixels(const Block& block, Inputs... inputs) const {
    using T = decltype(block.apply(std::declval<detail::Held<Inputs>&>()[0]...));
    cuda::map_pixels(context_, Output<T>(call_), block, inputs...);
  }

  template <class Block, class... Inputs>
  void each_pixel(const Block& block, Inputs... inputs) const {
    using T = decltype(block.at(0, 0, inputs...));
    cuda::each_pixel(context_, Output<T>(call_), block, inputs...);
  }

  template <class Block, class... Inputs>
  [[nodiscard]] auto scratch_pixels(const Block& block, Inputs... inputs) const {
    using T = decltype(block.at(0, 0, inputs...));
    const View<T> plane = context_.scratch_plane<T>(call_.out.size);
    cuda::each_pixel(context_, Output<T>(plane), block, inputs...);
    return View<const T>{plane.data, plane.width, plane.height, plane.stride};
  }

 private:
  Context& context_;
  const Call& call_;
};

}  // namespace depthscope::cuda
