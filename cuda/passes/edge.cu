#include "core/passes/edge.h"
#include "cuda/kernel.cuh"

namespace depthscope::cuda {
namespace {

template <class Pixel>
__global__ void edge_kernel(View<const Pixel> in, Edge pass, Output<uint8_t> out) {
  const int x = 4 * thread_x(), y = thread_y();
  if (!out.contains(x, y)) return;
  const Quad<Pixel> own = load_quad(in, x, y), above = load_quad(in, x, greater(y - 1, 0)),
                    below = load_quad(in, x, lesser(y + 1, in.height - 1));
  const Pixel before = in.at(greater(x - 1, 0), y), after = in.at(lesser(x + 4, in.width - 1), y);
  Quad<uint8_t> result;
#pragma unroll
  for (int lane = 0; lane < 4; ++lane) {
    const Pixel left = lane == 0 ? before : own[(lane + 3) % 4];
    const Pixel right = lane == 3 || x + lane + 1 >= in.width ? after : own[(lane + 1) % 4];
    result[lane] =
        mask_level(pass.parts(own[lane], left) || pass.parts(own[lane], right) ||
                   pass.parts(own[lane], above[lane]) || pass.parts(own[lane], below[lane]));
  }
  out.store(x, y, result);
}

template <class Pixel>
void edge_on(Context& context, const Call& call) {
  launch(context, edge_kernel<Pixel>, quad_grid(call.out.size), call.in[0].as<const Pixel>(),
         call.parameters<Edge>(), Output<uint8_t>(call));
}

void run_edge(Context& context, Calls calls) {
  if (calls[0].in[0].kind == Kind::mask) return edge_on<uint8_t>(context, calls[0]);
  edge_on<float>(context, calls[0]);
}

}  // namespace

void add_edge(Kernels& kernels) { kernels.add({"edge"}, run_edge); }

}  // namespace depthscope::cuda
