#include "core/passes/steady.h"
#include "cuda/kernel.cuh"

namespace depthscope::cuda {
namespace {

struct SteadyHistory {
  View<const float> previous;
  View<uint32_t> old_memory, new_memory;
  View<uint8_t> old_brightness, new_brightness;
};

__global__ void steady_kernel(Steady pass, View<const float> in, View<const Rgba> guide,
                              SteadyHistory history, Output<float> out) {
  const int x = 4 * thread_x(), y = thread_y();
  if (!out.contains(x, y)) return;
  Quad<float> doubts;
  for (float& doubt : doubts.lanes) doubt = Steady::unguided_doubt;
  if (guide.data != nullptr) {
    const Quad<Rgba> colors = load_quad(guide, x, y);
    Quad<uint8_t> brightness = load_quad(history.old_brightness, x, y);
    for (int lane = 0; lane < 4; ++lane) {
      const int now = Steady::brightness(colors[lane]);
      doubts[lane] = Steady::guided_doubt(now - brightness[lane]);
      brightness[lane] = now;
    }
    store_quad(history.new_brightness, x, y, brightness);
  }
  Quad<float> depths = load_quad(in, x, y);
  const Quad<float> previous = load_quad(history.previous, x, y);
  Quad<uint32_t> memory = load_quad(history.old_memory, x, y);
#pragma unroll
  for (int lane = 0; lane < 4; ++lane) {
    depths[lane] = pass.update(depths[lane], previous[lane], doubts[lane], memory[lane]);
  }
  store_quad(history.new_memory, x, y, memory);
  out.store(x, y, depths);
}

void run_steady(Context& context, Calls calls) {
  const Call& call = calls[0];
  const SteadyHistory history{call.before[0].as<const float>(), call.before[1].as<uint32_t>(),
                              call.after[1].as<uint32_t>(), call.before[2].as<uint8_t>(),
                              call.after[2].as<uint8_t>()};
  launch(context, steady_kernel, quad_grid(call.out.size), call.parameters<Steady>(),
         call.in[0].as<const float>(), call.in[1].as<const Rgba>(), history, Output<float>(call));
}

}  // namespace

void add_steady(Kernels& kernels) { kernels.add({"steady"}, run_steady); }

}  // namespace depthscope::cuda
