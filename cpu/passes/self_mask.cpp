#include "core/passes/self_mask.h"
#include "cpu/kernel.h"
#include "cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

HWY_INLINE Floats values(const float* at) { return load(at); }
HWY_INLINE Floats values(const uint8_t* at) { return to_floats(load_levels(at)); }
HWY_INLINE Floats values(const Rgba* at) {
  const Words colors = load(at);
  return to_floats(Max(Max(channel<0>(colors), channel<1>(colors)), channel<2>(colors)));
}

template <class T>
void self_mask_row(float threshold, const T* in, int width, uint8_t* out) {
  for (int x = 0; x < width; x += lanes) {
    fetch_ahead(in + x);
    store_mask(Gt(values(in + x), splat(threshold)), out + x);
  }
}

template <class T>
void self_mask_on(const Call& call) {
  const View<T> in = call.in[0].as<T>();
  const View<uint8_t> out = call.out.as<uint8_t>();
  for_rows(out.height, [&](int y, int /*worker*/) {
    self_mask_row(call.parameters<SelfMask>().threshold, in.row(y), out.width, out.row(y));
  });
}

void run_self_mask(Calls calls, Workspace& /*workspace*/) {
  switch (calls[0].in[0].kind) {
    case Kind::color: return self_mask_on<Rgba>(calls[0]);
    case Kind::mask: return self_mask_on<uint8_t>(calls[0]);
    default: return self_mask_on<float>(calls[0]);
  }
}

void add_self_mask(Kernels& kernels) { kernels.add({"self_mask"}, run_self_mask); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(self_mask)
#endif
