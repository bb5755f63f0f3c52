#include "core/passes/background_mask.h"
#include "cpu/kernel.h"
#include "cpu/neighbours-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

void learn_row(const Call& call, int y) {
  const auto pass = call.parameters<BackgroundMask>();
  const Limits limits(pass.tolerance);
  const float *depths = call.in[0].as<float>().row(y), *known = call.before[0].as<float>().row(y);
  const uint8_t *old_votes = call.before[1].as<uint8_t>().row(y),
                *old_frames = call.before[2].as<uint8_t>().row(y);
  float* learned = call.after[0].as<float>().row(y);
  uint8_t *new_votes = call.after[1].as<uint8_t>().row(y),
          *new_frames = call.after[2].as<uint8_t>().row(y);
  const int width = call.out.size.width;
  // Every pixel has seen as many frames as the first.
  const bool is_done = old_frames[0] >= pass.frames;
  std::fill_n(new_frames, width, old_frames[0] + (is_done ? 0 : 1));
  if (is_done) {
    std::copy_n(known, width, learned);
    std::copy_n(old_votes, width, new_votes);
    return;
  }
  for (int x = 0; x < width; x += lanes) {
    const Floats depth = load(depths + x), background = load(known + x);
    const Floats votes = to_floats(load_levels(old_votes + x));
    const FloatMask is_first = Eq(votes, Zero(f32));
    const FloatMask agrees = Or(is_first, Le(AbsDiff(depth, background), limits.at(background)));
    const Floats count =
        votes + IfThenElseZero(is_reading(depth), IfThenElse(agrees, splat(1), splat(-1)));
    const Floats mean = IfThenElse(is_first, depth, background + (depth - background) / count);
    store(IfThenElse(And(is_reading(depth), agrees), mean, background), learned + x);
    store_levels(to_ints(count), new_votes + x);
  }
}

void classify_row(const Call& call, int y, const float* backgrounds) {
  const auto pass = call.parameters<BackgroundMask>();
  const Limits limits(pass.tolerance);
  const FloatMask keeps_unknown = FirstN(f32, pass.keep_unknown ? lanes : 0);
  const float* depths = call.in[0].as<float>().row(y);
  uint8_t* out = call.out.as<uint8_t>().row(y);
  for (int x = 0, width = call.out.size.width; x < width; x += lanes) {
    const Floats depth = load(depths + x), background = load(backgrounds + x);
    const FloatMask is_new = Or(Gt(background - depth, limits.at(background)),
                                AndNot(is_reading(background), keeps_unknown));
    store_mask(And(is_reading(depth), is_new), out + x);
  }
}

void run_background_mask(Calls calls, Workspace& /*workspace*/) {
  const Call& call = calls[0];
  const bool learns = static_cast<bool>(call.after[0]);
  const float* background = learns ? call.after[0].as<float>().data : call.table<float>();
  const ptrdiff_t stride = call.in[0].as<float>().stride;
  for_rows(call.out.size.height, [&](int y, int /*worker*/) {
    if (learns) learn_row(call, y);
    classify_row(call, y, background + y * stride);
  });
}

void add_background_mask(Kernels& kernels) {
  kernels.add({"background_mask"}, run_background_mask);
}

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(background_mask)
#endif
