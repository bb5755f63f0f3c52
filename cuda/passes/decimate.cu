#include "core/passes/decimate.h"
#include "core/passes/lower_median.h"
#include "cuda/kernel.cuh"

namespace depthscope::cuda {
namespace {

template <int Samples>
__global__ void median_kernel(Decimate pass, View<const float> in, Output<float> out) {
  const int x = thread_x(), y = thread_y();
  if (!out.contains(x, y)) return;
  float depths[Samples * Samples];
#pragma unroll
  for (int i = 0; i < Samples * Samples; ++i) {
    depths[i] = in.at(pass.source(x, pass.sample_offset(i % Samples), in.width),
                      pass.source(y, pass.sample_offset(i / Samples), in.height));
  }
  out.store(x, y, lower_median(depths));
}

template <class T>
__global__ void mean_kernel(Decimate pass, View<const T> in, Output<T> out) {
  const int x = thread_x(), y = thread_y();
  if (!out.contains(x, y)) return;
  struct Pixel {
    uint8_t levels[sizeof(T)];
  };
  int sums[sizeof(T)]{};
  for (int row = 0; row < pass.factor; ++row) {
    for (int column = 0; column < pass.factor; ++column) {
      const auto pixel = detail::same_bits<Pixel>(
          in.at(pass.source(x, column, in.width), pass.source(y, row, in.height)));
      for (size_t i = 0; i < sizeof(T); ++i) sums[i] += pixel.levels[i];
    }
  }
  const int count = pass.factor * pass.factor;
  Pixel mean;
  for (size_t i = 0; i < sizeof(T); ++i) mean.levels[i] = (sums[i] + count / 2) / count;
  out.store(x, y, detail::same_bits<T>(mean));
}

template <class T>
void decimate_on(Context& context, const Call& call,
                 void (*kernel)(Decimate, View<const T>, Output<T>)) {
  launch(context, kernel, pixel_grid(call.out.size), call.parameters<Decimate>(),
         call.in[0].as<const T>(), Output<T>(call));
}

void run_decimate(Context& context, Calls calls) {
  const Call& call = calls[0];
  if (call.out.kind == Kind::mask) return decimate_on(context, call, mean_kernel<uint8_t>);
  if (call.out.kind == Kind::color) return decimate_on(context, call, mean_kernel<Rgba>);
  const int samples = call.parameters<Decimate>().samples();
  decimate_on(context, call,
              samples == 2   ? median_kernel<2>
              : samples == 3 ? median_kernel<3>
                             : median_kernel<Decimate::max_samples>);
}

}  // namespace

void add_decimate(Kernels& kernels) { kernels.add({"decimate"}, run_decimate); }

}  // namespace depthscope::cuda
