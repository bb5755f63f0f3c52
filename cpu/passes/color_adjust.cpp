#include "core/passes/color_adjust.h"
#include "cpu/color_rows-inl.h"
#include "cpu/kernel.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

template <int Channel>
HWY_INLINE Ints adjust(Words colors, float offset, float scale) {
  return round_to_levels(
      Mul(Add(to_floats(channel<Channel>(colors)), splat(offset)), splat(scale)));
}

void adjust_row(const ColorAdjust pass, const Rgba* in, int width, Rgba* out) {
  for (int x = 0; x < width; x += lanes) {
    const Words colors = load(in + x);
    store(pack_color(adjust<0>(colors, pass.offset.x, pass.scale.x),
                     adjust<1>(colors, pass.offset.y, pass.scale.y),
                     adjust<2>(colors, pass.offset.z, pass.scale.z)),
          out + x);
  }
}

void run_color_adjust(Calls calls, Workspace& /*workspace*/) {
  const Call& call = calls.back();
  const View<Rgba> out = call.out.as<Rgba>();
  for_rows(out.height, [&](int y, int /*worker*/) {
    Rgba* in = row_or(call.in[0], y, out.row(y));
    if (calls.size() > 1) ingest_color_row(calls[0].raw, y, in);
    adjust_row(call.parameters<ColorAdjust>(), in, out.width, out.row(y));
  });
}

void add_color_adjust(Kernels& kernels) {
  kernels.add({"color_adjust"}, run_color_adjust);
  kernels.add({"ingest_color", "color_adjust"}, run_color_adjust);
}

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(color_adjust)
#endif
