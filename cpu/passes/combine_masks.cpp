#include "core/passes/combine_masks.h"
#include "cpu/kernel.h"
#include "cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

using Op = CombineMasks::Op;

HWY_INLINE Bytes combine(Op op, Bytes a, Bytes b) {
  switch (op) {
    case Op::both: return Min(a, b);
    case Op::either: return Max(a, b);
    case Op::differ: return Sub(Max(a, b), Min(a, b));
    case Op::subtract: return SaturatedSub(a, b);
    default: return Not(a);
  }
}

void combine_row(Op op, const uint8_t* a, const uint8_t* b, int width, uint8_t* out) {
  for (int x = 0; x < width; x += byte_lanes) store(combine(op, load(a + x), load(b + x)), out + x);
}

void run_combine_masks(Calls calls, Workspace& /*workspace*/) {
  const Call& call = calls[0];
  const View<uint8_t> a = call.in[0].as<uint8_t>(), out = call.out.as<uint8_t>();
  const View<uint8_t> b = call.in[1] ? call.in[1].as<uint8_t>() : a;
  for_rows(out.height, [&](int y, int /*worker*/) {
    combine_row(call.parameters<CombineMasks>().op, a.row(y), b.row(y), out.width, out.row(y));
  });
}

void add_combine_masks(Kernels& kernels) { kernels.add({"combine_masks"}, run_combine_masks); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(combine_masks)
#endif
