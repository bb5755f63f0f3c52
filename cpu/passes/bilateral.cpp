#include "core/passes/bilateral.h"
#include "cpu/kernel.h"
#include "cpu/neighbours-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

static_assert(Bilateral::max_radius <= RowWindow::max_radius);

constexpr int middle_tap = Bilateral::max_radius;

// Where a sweep finds the pixels from -radius to radius away from those of one row.
template <class Guide>
struct Taps {
  std::array<const float*, 2 * middle_tap + 1> depth;
  std::array<const Guide*, 2 * middle_tap + 1> guide;
};

// The vector forms of Bilateral::apart.
HWY_INLINE Floats guides_apart(Words a, Words b) { return to_floats(color_distances(a, b)); }
HWY_INLINE Floats guides_apart(Floats a, Floats b) {
  return splat(Bilateral::most_apart) * contrasts(a, b);
}

template <class Guide, bool IsGuided>
void sweep(const Bilateral& pass, const Taps<Guide>& taps, float* out, int width) {
  const Limits limits(pass.tolerance);
  const Floats color_limit = splat(pass.color_limit);
  const int radius = pass.radius;
  for (int x = 0; x < width; x += lanes) {
    const Floats depth = load(taps.depth[middle_tap] + x);
    const Floats limit = lesser(limits.at(depth), depth * splat(0.5F)), reach = limit * limit;
    Floats total = IsGuided ? reach * color_limit : reach, sum = Zero(f32);
    const auto add = [&](int tap, Floats spatial) HWY_ATTR {
      const Floats step = load(taps.depth[tap] + x) - depth;
      Floats weight = greater(reach - step * step, Zero(f32)) * spatial;
      if constexpr (IsGuided) {
        const Floats apart =
            guides_apart(load(taps.guide[tap] + x), load(taps.guide[middle_tap] + x));
        weight = weight * greater(color_limit - apart, Zero(f32));
      }
      total = total + weight;
      sum = sum + weight * step;
    };
    for (int k = 1; k <= radius; ++k) {
      add(middle_tap - k, splat(pass.spatial[k]));
      add(middle_tap + k, splat(pass.spatial[k]));
    }
    store(depth + IfThenElseZero(Gt(total, Zero(f32)), sum / total), out + x);
  }
}

template <class Guide>
void sweep_twice(const Call& call, Workspace& workspace) {
  const auto& pass = call.parameters<Bilateral>();
  const View<float> in = call.in[0].as<float>(), out = call.out.as<float>();
  const View<Guide> guide = call.in[1].as<Guide>();
  const auto sweep_row = call.in[1] ? sweep<Guide, true> : sweep<Guide, false>;
  const auto padded = workspace.take_per_worker<float>(RowWindow::floats_needed(in.width, 0));
  const auto across = [&](int y, float* row, int worker) {
    RowWindow line(call.out.size, 0, padded[worker]);
    line.push(y, [&](int /*y*/, float* to) { std::copy_n(in.row(y), in.width, to); });
    Taps<Guide> taps{};
    for (int k = -pass.radius; k <= pass.radius; ++k) {
      taps.depth[middle_tap + k] = line.rows()[0] + k;
      if (call.in[1]) taps.guide[middle_tap + k] = guide.row(y) + k;
    }
    sweep_row(pass, taps, row, in.width);
  };
  const auto down = [&](int y, const float* const* rows) {
    Taps<Guide> taps{};
    for (int k = -pass.radius; k <= pass.radius; ++k) {
      taps.depth[middle_tap + k] = rows[k];
      if (call.in[1]) taps.guide[middle_tap + k] = guide.row(clamped(y + k, 0, in.height - 1));
    }
    sweep_row(pass, taps, out.row(y), in.width);
  };
  for_windows(call.out.size, pass.radius, workspace, across, down);
}

void run_bilateral(Calls calls, Workspace& workspace) {
  if (calls[0].in[1].kind == Kind::field) return sweep_twice<float>(calls[0], workspace);
  sweep_twice<Rgba>(calls[0], workspace);
}

void add_bilateral(Kernels& kernels) { kernels.add({"bilateral"}, run_bilateral); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(bilateral)
#endif
