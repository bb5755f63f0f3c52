#include "core/passes/masks.h"
#include "cuda/kernel.cuh"

namespace depthscope::cuda {
namespace {

__global__ void gradient_kernel(View<const float> from, View<const float> to,
                                View<const uint8_t> mask, Output<float> out) {
  const int x = 4 * thread_x(), y = thread_y();
  if (!out.contains(x, y)) return;
  const Quad<float> a = load_quad(from, x, y), b = load_quad(to, x, y);
  const Quad<uint8_t> levels = mask.data == nullptr ? as_levels(~0U) : load_quad(mask, x, y);
  Quad<float> ramp;
  for (int lane = 0; lane < 4; ++lane) {
    const float part = fabsf(a[lane]), total = part + fabsf(b[lane]);
    ramp[lane] = total > 0 && is_inside(levels[lane]) ? part / total : 0;
  }
  out.store(x, y, ramp);
}

void run_gradient(Context& context, Calls calls) {
  const Call& call = calls[0];
  launch(context, gradient_kernel, quad_grid(call.out.size), call.in[0].as<const float>(),
         call.in[1].as<const float>(), call.in[2].as<const uint8_t>(), Output<float>(call));
}

}  // namespace

void add_gradient(Kernels& kernels) { kernels.add({"gradient"}, run_gradient); }

}  // namespace depthscope::cuda
