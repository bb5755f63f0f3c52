#include "core/passes/align.h"
#include "core/passes/blank.h"
#include "cuda/kernel.cuh"

namespace depthscope::cuda {
namespace {

// A key ranks by Z first, as positive floats rank as their bits do. All ones is nothing.
using DepthKey = unsigned;
using ValueKey = unsigned long long;

template <class T>
using KeyOf = std::conditional_t<std::is_same_v<T, float>, DepthKey, ValueKey>;
template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 1, uint8_t, unsigned>;

struct Projection {
  Align align;
  const float* corners;
  View<const float> depth;

  [[nodiscard]] __device__ __forceinline__ Footprint at(int x, int y) const {
    return align.footprint(corners, x, y, depth.at(x, y));
  }
};

template <class T>
__global__ void draw_kernel(Projection projection, View<const BitsOf<T>> in,
                            View<KeyOf<T>> nearest) {
  const int x = thread_x(), y = thread_y();
  if (!projection.depth.contains(x, y)) return;
  const Footprint footprint = projection.at(x, y);
  KeyOf<T> key = __float_as_uint(footprint.z);
  if constexpr (!std::is_same_v<T, float>) key = key << 32 | in.at(x, y);
  for (int row = footprint.top; row <= footprint.bottom; ++row) {
    for (int column = footprint.left; column <= footprint.right; ++column) {
      atomicMin(&nearest.at(column, row), key);
    }
  }
}

template <class T>
__device__ __forceinline__ T value_of(KeyOf<T> key) {
  return key == ~KeyOf<T>{} ? blank<T>() : detail::same_bits<T>(static_cast<BitsOf<T>>(key));
}

template <class T>
__global__ void resolve_kernel(View<KeyOf<T>> nearest, Output<T> out) {
  const int x = 4 * thread_x(), y = thread_y();
  if (!out.contains(x, y)) return;
  const Quad<KeyOf<T>> keys = load_quad(nearest, x, y);
  Quad<T> pixels;
  for (int lane = 0; lane < 4; ++lane) pixels[lane] = value_of<T>(keys[lane]);
  out.store(x, y, pixels);
}

template <class T>
__global__ void fetch_kernel(Projection projection, View<const T> in, View<DepthKey> nearest,
                             Output<T> out) {
  const int x = thread_x(), y = thread_y();
  if (!out.contains(x, y)) return;
  const Footprint footprint = projection.at(x, y);
  const int column = footprint.centre_x, row = footprint.centre_y;
  const bool is_seen = in.contains(column, row) &&
                       !Align::is_hidden(footprint.z, value_of<float>(nearest.at(column, row)));
  out.store(x, y, is_seen ? in.at(column, row) : blank<T>());
}

template <class T>
View<KeyOf<T>> draw(Context& context, const Projection& projection, View<const BitsOf<T>> in) {
  const auto nearest = context.scratch_plane<KeyOf<T>>(projection.align.other.size);
  context.clear(nearest, 0xFF);
  launch(context, draw_kernel<T>, pixel_grid(projection.align.depth_size), projection, in, nearest);
  return nearest;
}

template <class T>
void align_on(Context& context, const Call& call) {
  constexpr bool is_depth = std::is_same_v<T, float>;
  const Projection projection{call.parameters<Align>(), call.table<float>(),
                              call.in[is_depth ? 0 : 2].as<const float>()};
  if constexpr (!is_depth) {
    if (projection.align.way == Align::Way::fetch) {
      return launch(context, fetch_kernel<T>, pixel_grid(call.out.size), projection,
                    call.in[0].as<const T>(), draw<float>(context, projection, {}),
                    Output<T>(call));
    }
  }
  launch(context, resolve_kernel<T>, quad_grid(call.out.size),
         draw<T>(context, projection, call.in[0].as<const BitsOf<T>>()), Output<T>(call));
}

void run_align(Context& context, Calls calls) {
  if (calls[0].out.kind == Kind::depth) return align_on<float>(context, calls[0]);
  if (calls[0].out.kind == Kind::mask) return align_on<uint8_t>(context, calls[0]);
  // A field is only moved, so it goes as words, and float stays the type of depth.
  if (calls[0].out.kind == Kind::field) return align_on<unsigned>(context, calls[0]);
  align_on<Rgba>(context, calls[0]);
}

}  // namespace

void add_align(Kernels& kernels) { kernels.add({"align"}, run_align); }

}  // namespace depthscope::cuda
