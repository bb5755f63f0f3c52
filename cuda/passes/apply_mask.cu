#include "core/passes/apply_mask.h"
#include "cuda/kernel.cuh"

namespace depthscope::cuda {
namespace {

template <class Pixel>
__global__ void apply_kernel(View<const Pixel> in, View<const uint8_t> mask, ApplyMask pass,
                             Output<Pixel> out) {
  const int x = 4 * thread_x(), y = thread_y();
  if (!out.contains(x, y)) return;
  Quad<Pixel> pixels = load_quad(in, x, y);
  const Quad<uint8_t> levels = load_quad(mask, x, y);
  for (int lane = 0; lane < 4; ++lane) pixels[lane] = pass.apply(pixels[lane], levels[lane]);
  out.store(x, y, pixels);
}

template <class Pixel>
void apply_mask_on(Context& context, const Call& call) {
  launch(context, apply_kernel<Pixel>, quad_grid(call.out.size), call.in[0].as<const Pixel>(),
         call.in[1].as<const uint8_t>(), call.parameters<ApplyMask>(), Output<Pixel>(call));
}

void run_apply_mask(Context& context, Calls calls) {
  if (calls[0].out.kind == Kind::color) return apply_mask_on<Rgba>(context, calls[0]);
  apply_mask_on<float>(context, calls[0]);
}

}  // namespace

void add_apply_mask(Kernels& kernels) { kernels.add({"apply_mask"}, run_apply_mask); }

}  // namespace depthscope::cuda
