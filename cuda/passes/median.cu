#include "core/passes/median.h"
#include "cuda/each_pixel.cuh"

namespace depthscope::cuda {
namespace {

void run_median(Context& context, Calls calls) {
  const Output<float> out(calls[0]);
  const auto in = calls[0].in[0].as<const float>();
  if (calls[0].parameters<Median>().radius == 1)
    return each_pixel(context, out, MedianWindow<1>{}, in);
  each_pixel(context, out, MedianWindow<2>{}, in);
}

}  // namespace

void add_median(Kernels& kernels) { kernels.add({"median"}, run_median); }

}  // namespace depthscope::cuda
