#include "core/passes/letterbox.h"
#include "core/passes/sampling.h"
#include "cuda/kernel.cuh"

namespace depthscope::cuda {
namespace {

struct Positions {
  const int32_t* columns;
  const int32_t* rows;
};

__device__ __forceinline__ Straddle straddle(int position, int side) {
  const int first = position >> Letterbox::fraction_bits;
  return {first, lesser(first + 1, side - 1),
          (position & (Letterbox::one - 1)) * (1.0F / Letterbox::one)};
}

__global__ void tensor_kernel(View<const Rgba> in, Positions positions, float pad,
                              Output<float> out) {
  const int x = thread_x(), y = thread_y(), height = out.plane.height / 3;
  if (x >= out.plane.width || y >= height) return;
  const int column = positions.columns[x], row = positions.rows[y];
  ChannelValues<Rgba> pixel{{pad, pad, pad}};
  if (column >= 0 && row >= 0) {
    pixel = bilinear(in, straddle(column, in.width), straddle(row, in.height));
    for (float& value : pixel.of) value /= 255;
  }
  for (int i = 0; i < 3; ++i) out.store(x, i * height + y, pixel.of[i]);
}

template <class Pixel>
__global__ void nearest_kernel(View<const Pixel> in, Positions positions, Output<Pixel> out) {
  const int x = thread_x(), y = thread_y();
  if (!out.contains(x, y)) return;
  const int column = positions.columns[x] >> Letterbox::fraction_bits;
  const int row = positions.rows[y] >> Letterbox::fraction_bits;
  out.store(x, y, in.contains(column, row) ? in.at(column, row) : Pixel{});
}

void run_letterbox(Context& context, Calls calls) {
  const Call& call = calls[0];
  const Grid grid = pixel_grid(call.out.size);
  const Positions positions{call.table<int32_t>(0), call.table<int32_t>(1)};
  switch (call.out.kind) {
    case Kind::tensor:
      return launch(context, tensor_kernel, grid, call.in[0].as<const Rgba>(), positions,
                    call.parameters<Letterbox>().pad, Output<float>(call));
    case Kind::mask:
      return launch(context, nearest_kernel<uint8_t>, grid, call.in[0].as<const uint8_t>(),
                    positions, Output<uint8_t>(call));
    default:
      return launch(context, nearest_kernel<float>, grid, call.in[0].as<const float>(), positions,
                    Output<float>(call));
  }
}

}  // namespace

void add_letterbox(Kernels& kernels) { kernels.add({"letterbox"}, run_letterbox); }

}  // namespace depthscope::cuda
