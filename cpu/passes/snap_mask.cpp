#include "core/passes/snap_mask.h"
#include <bit>
#include "cpu/each_pixel-inl.h"
#include "cpu/neighbours-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

// `Count` pixels from (x, y), where those off the picture are the nearest on it.
template <class T, int Count>
class ClampedRun {
 public:
  HWY_INLINE const T* at(const View<const T>& plane, int x, int y) {
    const T* row = plane.row(clamped(y, 0, plane.height - 1));
    if (x >= 0 && x + Count <= plane.width) return row + x;
    for (int i = 0; i < Count; ++i) spare_[i] = row[clamped(x + i, 0, plane.width - 1)];
    return spare_;
  }

 private:
  T spare_[Count];
};

void find_sides(int step, View<const uint8_t> mask, int y, uint8_t* out) {
  ClampedRun<uint8_t, byte_lanes> run;
  for (int x = 0; x < mask.width; x += byte_lanes) {
    Bytes sides = Zero(u8);
    for (int k = -SnapMask::rings; k <= SnapMask::rings; ++k)
      sides = Or(sides, Set(u8, 1) + ShiftRight<7>(load(run.at(mask, x + k * step, y))));
    store(sides, out + x);
  }
}

// The vector form of SnapMask::vote.
HWY_INLINE Floats votes_at(const SnapMask& pass, const SnapMask::Planes& planes, int x, int y) {
  ClampedRun<uint8_t, lanes> levels;
  ClampedRun<Rgba, lanes> colors;
  ClampedRun<float, lanes> depths;
  const bool has_depth = planes.depth.data != nullptr;
  const Words own = load(&planes.color.at(x, y));
  const Floats depth = has_depth ? load(&planes.depth.at(x, y)) : Zero(f32), one = splat(1);
  const Floats per_level = splat(1 / pass.color_limit);
  const Floats per_metre = IfThenElseZero(
      is_reading(depth), one / greater(Limits(pass.tolerance).at(depth), splat(FLT_MIN)));
  Floats inside = Zero(f32), total = Zero(f32);
  for (int j = -SnapMask::rings; j <= SnapMask::rings; ++j) {
    for (int i = -SnapMask::rings; i <= SnapMask::rings; ++i) {
      const int u = x + i * pass.step, v = y + j * pass.step;
      const Floats other = has_depth ? load(depths.at(planes.depth, u, v)) : Zero(f32);
      const Floats change =
          to_floats(color_distances(own, load(colors.at(planes.color, u, v)))) * per_level;
      const Floats gap =
          IfThenElseZero(is_reading(other), lesser(AbsDiff(other, depth) * per_metre, splat(2)));
      const Floats unlike = one + change * change + gap * gap,
                   weight = one / (unlike * unlike * unlike);
      inside = inside + weight * to_floats(load_levels(levels.at(planes.mask, u, v)));
      total = total + weight;
    }
  }
  return inside / (splat(255) * total);
}

void vote_row(const SnapMask pass, const SnapMask::Planes& planes, int y, uint8_t* out) {
  const View<const uint8_t>& all = planes.sides;
  for (int x = 0; x < all.width; x += byte_lanes) {
    Bytes sides = Zero(u8);
    for (int k = -SnapMask::rings; k <= SnapMask::rings; ++k)
      sides = Or(sides, load(&all.at(x, clamped(y + k * pass.step, 0, all.height - 1))));
    store(sides, out + x);
  }
  for (int x = 0; x < all.width; x += lanes) {
    const Ints sides = load_levels(out + x);
    const auto is_mixed = Eq(sides, Set(i32, 3));
    Ints levels = IfThenElseZero(Eq(sides, Set(i32, 2)), Set(i32, 255));
    if (!AllFalse(i32, is_mixed))
      levels =
          IfThenElse(is_mixed, round_to_levels(splat(255) * votes_at(pass, planes, x, y)), levels);
    store_levels(levels, out + x);
  }
}

HWY_FLATTEN void settle_row(const SnapMask::Settle pass, View<const uint8_t> votes,
                            const Call& call, int y) {
  const auto colors = call.in[1].as<const Rgba>(), last_colors = call.before[1].as<const Rgba>();
  const auto last = call.before[0].as<const uint8_t>();
  const View<Rgba> next_colors = call.after[1].as<Rgba>();
  uint8_t* out = call.out.as<uint8_t>().row(y);
  std::copy_n(colors.row(y), colors.width, next_colors.row(y));
  std::copy_n(votes.row(y), votes.width, out);
  ClampedRun<uint8_t, lanes> run;
  for (int x = 0; x < votes.width; x += lanes) {
    Ints sum = Zero(i32);
    for (int i = 0; i < 9; ++i)
      sum = sum + load_levels(run.at(votes, x + i % 3 - 1, y + i / 3 - 1));
    const auto is_edge =
        And(And(Gt(sum, Zero(i32)), Lt(sum, Set(i32, 9 * 255))), FirstN(i32, votes.width - x));
    for (uint64_t bits = lane_bits(as_float_mask(is_edge)); bits != 0; bits &= bits - 1) {
      const int column = x + std::countr_zero(bits);
      out[column] = pass.at(column, y, votes, colors, last, last_colors, next_colors);
    }
  }
}

void run_snap_mask(Calls calls, Workspace& workspace) {
  const Call& call = calls[0];
  const auto& pass = call.parameters<SnapMask>();
  const View<const uint8_t> mask = pass.enlarged(PixelLoops(call, workspace), call);
  const View<uint8_t> sides = workspace.take_plane<uint8_t>(call.out.size),
                      votes = workspace.take_plane<uint8_t>(call.out.size);
  const auto read_only = [](View<uint8_t> plane) {
    return View<const uint8_t>{plane.data, plane.width, plane.height, plane.stride};
  };
  const SnapMask::Planes planes{mask, read_only(sides), call.in[1].as<const Rgba>(),
                                call.in[2].as<const float>()};
  for_rows(mask.height,
           [&](int y, int /*worker*/) { find_sides(pass.step, mask, y, sides.row(y)); });
  for_rows(mask.height, [&](int y, int /*worker*/) { vote_row(pass, planes, y, votes.row(y)); });
  for_rows(mask.height, [&](int y, int /*worker*/) {
    settle_row({pass.color_limit, pass.steadiness}, read_only(votes), call, y);
  });
}

void add_snap_mask(Kernels& kernels) { kernels.add({"snap_mask"}, run_snap_mask); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(snap_mask)
#endif
