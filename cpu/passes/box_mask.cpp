#include "core/passes/box_mask.h"
#include "cpu/kernel.h"
#include "cpu/points-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

void run_box_mask(Calls calls, Workspace& /*workspace*/) {
  const Call& call = calls[0];
  for_rows(call.out.size.height, [&](int y, int /*worker*/) HWY_ATTR {
    const auto box = call.parameters<BoxMask>();
    const Rays rays{call.table<float>(), call.out.size};
    const float* depths = call.in[0].as<float>().row(y);
    uint8_t* out = call.out.as<uint8_t>().row(y);
    for (int x = 0; x < rays.size.width; x += lanes) {
      const Floats depth = load(depths + x);
      const Points point = moved(box.to_box, unproject(rays, x, y, depth));
      store_mask(And(And(is_reading(depth), Le(Abs(point.x), splat(box.half_size.x))),
                     And(Le(Abs(point.y), splat(box.half_size.y)),
                         Le(Abs(point.z), splat(box.half_size.z)))),
                 out + x);
    }
  });
}

void add_box_mask(Kernels& kernels) { kernels.add({"box_mask"}, run_box_mask); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(box_mask)
#endif
