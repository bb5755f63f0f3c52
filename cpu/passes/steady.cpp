#include "core/passes/steady.h"
#include "cpu/follow-inl.h"
#include "cpu/kernel.h"
#include "cpu/neighbours-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

using Memory = Steady::Memory;

// By how many levels the guide has changed. Both also note it for the next frame.
HWY_INLINE Floats guide_change(Words colors, const uint8_t* before, uint8_t* after) {
  const Ints brightness =
      ShiftRight<2>(channel<0>(colors) + ShiftLeft<1>(channel<1>(colors)) + channel<2>(colors));
  store_levels(brightness, after);
  return Abs(to_floats(brightness - load_levels(before)));
}
HWY_INLINE Floats guide_change(Floats values, const float* before, float* after) {
  store(values, after);
  return splat(255) * contrasts(values, load(before));
}

HWY_INLINE Floats guided_doubt(Floats levels) {
  return clamp_to(splat(Steady::least_doubt) +
                      (levels - splat(Steady::still_levels)) * splat(Steady::doubt_per_level),
                  Steady::least_doubt, Steady::most_doubt);
}

HWY_INLINE Ints rounded(Floats values) { return to_ints(values + splat(0.5F)); }

// The vector form of Steady::update.
HWY_INLINE Floats update(Floats current, Floats previous, Floats limit, Floats doubt,
                         Floats older_frames, Words& memory) {
  const Floats change = current - previous, one = splat(1);
  const FloatMask both = is_reading(lesser(current, previous)),
                  is_near = And(both, Lt(Abs(change), limit));
  Floats noise = to_floats(BitCast(i32, ShiftRight<Memory::noise_shift>(memory)));
  noise = IfThenElse(Eq(noise, Zero(f32)), splat(Steady::first_noise),
                     noise * splat(1 / Memory::noise_steps));
  const Floats surprise = IfThenElseZero(
      is_near, clamp_to(change / (limit * noise), -Steady::surprise_cap, Steady::surprise_cap));
  const Floats trust =
      IfThenElseZero(is_near, clamp_to(splat(Steady::full_trust) - Abs(surprise) * doubt, 0, 1));

  Floats drift =
      (to_floats(channel<1>(memory)) - splat(Memory::drift_zero)) * splat(1 / Memory::drift_steps);
  drift =
      IfThenElseZero(Gt(trust, Zero(f32)), drift + (surprise - drift) * splat(Steady::drift_gain));
  const Floats kept =
      lesser(to_floats(channel<0>(memory)) * splat(1 / Memory::frame_steps) * trust,
             older_frames / (one + splat(Steady::drift_cost) *
                                       greater(Abs(drift) - splat(Steady::calm_drift), Zero(f32))));

  const Words rose_bit = Set(u32, 1U << Memory::rose_shift);
  const Words rose = IfThenElseZero(RebindMask(u32, Gt(change, Zero(f32))), rose_bit);
  const FloatMask turned = RebindMask(f32, TestBit(Xor(rose, memory), rose_bit));
  const Floats evidence =
      IfThenElseZero(turned, lesser(Abs(surprise), splat(Steady::noise_surprise_cap)));
  const Floats learned =
      noise * (splat(Steady::noise_decay) + splat(Steady::noise_gain) * evidence);
  noise = IfThenElse(both, greater(learned, splat(Steady::least_noise)), noise);

  memory = Or(
      rose,
      BitCast(u32, Or3(rounded((kept + one) * splat(Memory::frame_steps)),
                       ShiftLeft<Memory::drift_shift>(
                           rounded(drift * splat(Memory::drift_steps) + splat(Memory::drift_zero))),
                       ShiftLeft<Memory::noise_shift>(rounded(lesser(
                           noise * splat(Memory::noise_steps), splat(Memory::noise_steps - 1)))))));
  return current - change * (kept / (kept + one));
}

template <class Guide, class Noted>
void steady_row(const Call& call, int y) {
  const auto pass = call.parameters<Steady>();
  const Limits limits(pass.tolerance);
  const float *depths = call.in[0].as<float>().row(y),
              *previous = call.before[0].as<float>().row(y);
  const Guide* guide = call.in[1] ? call.in[1].as<Guide>().row(y) : nullptr;
  const Rgba* old_memory = call.before[1].as<Rgba>().row(y);
  Rgba* new_memory = call.after[1].as<Rgba>().row(y);
  const Noted* old_guide = call.before[2].as<Noted>().row(y);
  Noted* new_guide = call.after[2].as<Noted>().row(y);
  float* out = call.out.as<float>().row(y);
  for (int x = 0, width = call.out.size.width; x < width; x += lanes) {
    const Floats depth = load(depths + x);
    const Floats doubt =
        guide == nullptr
            ? splat(Steady::unguided_doubt)
            : guided_doubt(guide_change(load(guide + x), old_guide + x, new_guide + x));
    Words memory = load(old_memory + x);
    store(update(depth, load(previous + x), limits.at(depth), doubt, splat(pass.older_frames),
                 memory),
          out + x);
    store(memory, new_memory + x);
  }
}

void run_steady(Calls calls, Workspace& workspace) {
  const Call call = with_history_followed(calls[0], workspace);
  const auto row =
      call.in[1].kind == Kind::field ? steady_row<float, float> : steady_row<Rgba, uint8_t>;
  for_rows(call.out.size.height, [&](int y, int /*worker*/) { row(call, y); });
}

void add_steady(Kernels& kernels) { kernels.add({"steady"}, run_steady); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(steady)
#endif
