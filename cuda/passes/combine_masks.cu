#include "core/passes/combine_masks.h"
#include "cuda/kernel.cuh"

namespace depthscope::cuda {
namespace {

using Op = CombineMasks::Op;

__device__ __forceinline__ unsigned combine(Op op, unsigned a, unsigned b) {
  switch (op) {
    case Op::both: return __vminu4(a, b);
    case Op::either: return __vmaxu4(a, b);
    case Op::differ: return __vabsdiffu4(a, b);
    case Op::subtract: return __vsubus4(a, b);
    default: return ~a;
  }
}

__global__ void combine_kernel(View<const uint8_t> a, View<const uint8_t> b, Op op,
                               Output<uint8_t> out) {
  const int x = 4 * thread_x(), y = thread_y();
  if (!out.contains(x, y)) return;
  out.store(x, y, as_levels(combine(op, as_word(load_quad(a, x, y)), as_word(load_quad(b, x, y)))));
}

void run_combine_masks(Context& context, Calls calls) {
  const Call& call = calls[0];
  launch(context, combine_kernel, quad_grid(call.out.size), call.in[0].as<const uint8_t>(),
         call.in[call.in[1] ? 1 : 0].as<const uint8_t>(), call.parameters<CombineMasks>().op,
         Output<uint8_t>(call));
}

}  // namespace

void add_combine_masks(Kernels& kernels) { kernels.add({"combine_masks"}, run_combine_masks); }

}  // namespace depthscope::cuda
