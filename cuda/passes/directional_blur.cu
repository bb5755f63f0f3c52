#include "core/passes/color_adjust.h"
#include "core/passes/directional_blur.h"
#include "cuda/sampling.cuh"

namespace depthscope::cuda {
namespace {

__device__ __forceinline__ float join(ChannelValues<float> values) { return values.of[0]; }
__device__ __forceinline__ uint8_t join(ChannelValues<uint8_t> values) {
  return round_to_level(values.of[0]);
}
__device__ __forceinline__ Rgba join(ChannelValues<Rgba> values) {
  return {round_to_level(values.of[0]), round_to_level(values.of[1]), round_to_level(values.of[2]),
          255};
}

// The offset is split before the position is added, so that far columns lose no precision.
__device__ __forceinline__ Straddle straddle(int position, float offset, int side) {
  const float whole = floorf(offset);
  const int first = position + static_cast<int>(whole);
  return {clamped(first, 0, side - 1), clamped(first + 1, 0, side - 1), offset - whole};
}

template <class Pixel>
__global__ void smear_kernel(View<const Pixel> in, View<const float> guide,
                             View<const uint8_t> mask, DirectionalBlur pass, const float* weights,
                             Output<Pixel> out) {
  const int x = thread_x(), y = thread_y();
  if (!out.contains(x, y)) return;
  const float across = guide.at(lesser(x + 1, in.width - 1), y) - guide.at(greater(x - 1, 0), y);
  const float down = guide.at(x, lesser(y + 1, in.height - 1)) - guide.at(x, greater(y - 1, 0));
  const float squared = across * across + down * down;
  const int level = squared > 0 ? pass.mixing.level(mask, x, y) : 0;
  if (level == 0) return out.store(x, y, in.at(x, y));
  const float length = sqrtf(squared);
  const bool turns = pass.along == DirectionalBlur::Along::tangent;
  const float dx = (turns ? -down : across) / length, dy = (turns ? across : down) / length;
  constexpr int count = ChannelValues<Pixel>::count;
  ChannelValues<Pixel> sums{}, pixel = split(in.at(x, y));
  for (int k = -pass.reach; k <= pass.reach; ++k) {
    const float distance = k * pass.step;
    const auto sample =
        bilinear(in, straddle(x, distance * dx, in.width), straddle(y, distance * dy, in.height));
    for (int i = 0; i < count; ++i) sums.of[i] += weights[k + pass.reach] * sample.of[i];
  }
  for (int i = 0; i < count; ++i) pixel.of[i] = Mixing::mix(pixel.of[i], sums.of[i], level);
  out.store(x, y, join(pixel));
}

template <class Pixel>
void directional_blur_on(Context& context, const Call& call) {
  launch(context, smear_kernel<Pixel>, pixel_grid(call.out.size), call.in[0].as<const Pixel>(),
         call.in[1].as<const float>(), call.in[2].as<const uint8_t>(),
         call.parameters<DirectionalBlur>(), call.table<float>(), Output<Pixel>(call));
}

void run_directional_blur(Context& context, Calls calls) {
  switch (calls[0].out.kind) {
    case Kind::color: return directional_blur_on<Rgba>(context, calls[0]);
    case Kind::mask: return directional_blur_on<uint8_t>(context, calls[0]);
    default: return directional_blur_on<float>(context, calls[0]);
  }
}

}  // namespace

void add_directional_blur(Kernels& kernels) {
  kernels.add({"directional_blur"}, run_directional_blur);
}

}  // namespace depthscope::cuda
