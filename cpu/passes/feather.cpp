#include "cpu/kernel.h"
#include "cpu/masks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

void feather_row(const Feather pass, const float* in, int width, uint8_t* out) {
  for (int x = 0; x < width; x += lanes) {
    fetch_ahead(in + x);
    store_levels(feathered(pass, load(in + x)), out + x);
  }
}

void run_feather(Calls calls, Workspace& /*workspace*/) {
  const View<float> in = calls[0].in[0].as<float>();
  const View<uint8_t> out = calls[0].out.as<uint8_t>();
  for_rows(out.height, [&](int y, int /*worker*/) {
    feather_row(calls[0].parameters<Feather>(), in.row(y), out.width, out.row(y));
  });
}

void add_feather(Kernels& kernels) { kernels.add({"feather"}, run_feather); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(feather)
#endif
