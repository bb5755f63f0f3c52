#include "core/passes/blank.h"
#include "core/passes/undistort.h"
#include "cuda/kernel.cuh"

namespace depthscope::cuda {
namespace {

template <class T>
__global__ void undistort_kernel(View<const T> in, const int32_t* offsets, const int32_t* fractions,
                                 Output<T> out) {
  const int x = thread_x(), y = thread_y();
  if (!out.contains(x, y)) return;
  const int at = y * in.stride + x, offset = offsets[at];
  if (offset < 0) {
    out.store(x, y, blank<T>());
  } else if constexpr (std::is_same_v<T, Rgba>) {
    out.store(x, y, Undistort::interpolate(in.data + offset, in.stride, fractions[at]));
  } else {
    out.store(x, y, in.data[offset]);
  }
}

template <class T>
void undistort_on(Context& context, const Call& call) {
  launch(context, undistort_kernel<T>, pixel_grid(call.out.size), call.in[0].as<const T>(),
         call.table<int32_t>(0), call.table<int32_t>(1), Output<T>(call));
}

void run_undistort(Context& context, Calls calls) {
  if (calls[0].out.kind == Kind::depth) return undistort_on<float>(context, calls[0]);
  if (calls[0].out.kind == Kind::mask) return undistort_on<uint8_t>(context, calls[0]);
  undistort_on<Rgba>(context, calls[0]);
}

}  // namespace

void add_undistort(Kernels& kernels) { kernels.add({"undistort"}, run_undistort); }

}  // namespace depthscope::cuda
