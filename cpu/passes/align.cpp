#include "core/passes/align.h"
#include <bit>
#include <cstring>
#include "core/passes/blank.h"
#include "core/passes/with_pixels.h"
#include "cpu/kernel.h"
#include "cpu/points-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

// Two pixel coordinates, as one lane of a vector.
struct Spot {
  int16_t x, y;
};

struct RowSpan {
  int top, bottom;
};

// Every depth pixel's Footprint. A dropped pixel covers nothing and has its centre off the picture.
struct Footprints {
  View<Spot> first, last, centre;
  View<float> z;
  RowSpan* spans;  // for each row, the rows that it covers

  Footprints(Workspace& workspace, Size size)
      : first(workspace.take_plane<Spot>(size)),
        last(workspace.take_plane<Spot>(size)),
        centre(workspace.take_plane<Spot>(size)),
        z(workspace.take_plane<float>(size)),
        spans(workspace.take<RowSpan>(size.height)) {}
};

HWY_INLINE void store_spots(Ints x, Ints y, Spot* at) {
  store(Or(And(x, Set(i32, 0xFFFF)), ShiftLeft<16>(y)), reinterpret_cast<int32_t*>(at));
}

void project_row(const Align align, const Rays corners, const float* depths, int y,
                 const Footprints& to) {
  const Camera& other = align.other;
  const auto width = static_cast<float>(other.size.width);
  const auto height = static_cast<float>(other.size.height);
  Ints span_top = Set(i32, other.size.height), span_bottom = Set(i32, -1);
  for (int x = 0; x < align.depth_size.width; x += lanes) {
    const Floats depth = load(depths + x);
    FloatMask kept = And(is_reading(depth), FirstN(f32, align.depth_size.width - x));
    Floats low_x = splat(Align::max_z), low_y = low_x, high_x = Neg(low_x), high_y = high_x;
    Floats z_sum = Zero(f32);
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; ++corner) {
      const Points point =
          moved(align.to_other, unproject(corners, x + corner % 2, y + corner / 2, depth));
      const Floats inverse = splat(1) / point.z;
      Floats u = point.x * inverse, v = point.y * inverse;
      kept = And(And(kept, Le(u * u + v * v, splat(align.ray_limit_squared))),
                 And(is_reading(point.z), Lt(point.z, splat(Align::max_z))));
      if (align.is_distorted != 0) distort(other.distortion, u, v);
      low_x = lesser(low_x, u), low_y = lesser(low_y, v);
      high_x = greater(high_x, u), high_y = greater(high_y, v);
      if (corner % 3 == 0) z_sum = z_sum + point.z;
    }
    const Floats left = low_x * splat(other.fx) + splat(other.cx);
    const Floats right = high_x * splat(other.fx) + splat(other.cx);
    const Floats top = low_y * splat(other.fy) + splat(other.cy);
    const Floats bottom = high_y * splat(other.fy) + splat(other.cy);
    kept = And(kept, Le(greater(AbsDiff(right, left), AbsDiff(bottom, top)),
                        splat(align.max_footprint_px)));
    const auto first = [&](Floats a, Floats b, float side) HWY_ATTR {
      const Floats edge = clamp_to(Ceil(lesser(a, b) - splat(Align::overlap_px)), 0, side);
      return to_ints(IfThenElse(kept, edge, splat(side)));
    };
    const auto floored = [&](Floats position, float most) HWY_ATTR {
      return to_ints(IfThenElse(kept, clamp_to(Floor(position), -1, most), splat(-1)));
    };
    const Floats overlap = splat(Align::overlap_px), half = splat(0.5F);
    const Ints first_y = first(top, bottom, height);
    const Ints last_y = floored(greater(top, bottom) + overlap, height - 1);
    store_spots(first(left, right, width), first_y, &to.first.at(x, y));
    store_spots(floored(greater(left, right) + overlap, width - 1), last_y, &to.last.at(x, y));
    store(z_sum * half, &to.z.at(x, y));
    if (align.way == Align::Way::fetch) {
      store_spots(floored((left + right) * half + half, width),
                  floored((top + bottom) * half + half, height), &to.centre.at(x, y));
    }
    span_top = Min(span_top, first_y), span_bottom = Max(span_bottom, last_y);
  }
  to.spans[y] = {GetLane(MinOfLanes(i32, span_top)), GetLane(MaxOfLanes(i32, span_bottom))};
}

// Gives rows `top` to `end` of `nearest` the least key(x, y) that covers each pixel, or all ones.
// Strips of the target, not of the source, keep threads off each other's pixels.
template <class Key, class KeyAt>
void draw_strip(const Footprints& from, const View<Key> nearest, int top, int end,
                const KeyAt& key_at) {
  std::fill(nearest.row(top), nearest.row(end), ~Key{});
  for (int y = 0; y < from.z.height; ++y) {
    if (from.spans[y].bottom < top || from.spans[y].top >= end) continue;
    const Spot *firsts = from.first.row(y), *lasts = from.last.row(y);
    for (int x = 0, width = from.z.width; x < width; ++x) {
      const int left = firsts[x].x, right = lasts[x].x;
      const int upper = std::max<int>(firsts[x].y, top), lower = std::min<int>(lasts[x].y, end - 1);
      if (left > right || upper > lower) continue;
      const Key key = key_at(x, y);
      const auto draw = [&](int column, int row) {
        Key& pixel = nearest.at(column, row);
        pixel = std::min(pixel, key);
      };
      if (right - left < 2 && lower - upper < 2) {
        // Drawing a pixel twice costs less than loops whose lengths cannot be predicted.
        draw(left, upper), draw(right, upper), draw(left, lower), draw(right, lower);
        continue;
      }
      for (int row = upper; row <= lower; ++row)
        for (int column = left; column <= right; ++column) draw(column, row);
    }
  }
}

// Positive floats rank as their bits do.
void draw_depth(const Footprints& from, const View<float> out) {
  const View<uint32_t> bits{reinterpret_cast<uint32_t*>(out.data), out.width, out.height,
                            out.stride};
  for_strips(out.height, 32, [&](int top, int end, int /*worker*/) HWY_ATTR {
    draw_strip(from, bits, top, end,
               [z = from.z](int x, int y) { return std::bit_cast<uint32_t>(z.at(x, y)); });
    for (uint32_t* at = bits.row(top); at < bits.row(end); at += lanes) {
      const Words keys = LoadU(u32, at);
      StoreU(IfThenZeroElse(Eq(keys, Set(u32, ~0U)), keys), u32, at);
    }
  });
}

template <class T>
void carry(const Call& call, const Footprints& from, Workspace& workspace) {
  using Bits = std::conditional_t<sizeof(T) == 1, uint8_t, uint32_t>;
  const View<Bits> in = call.in[0].as<Bits>(), out = call.out.as<Bits>();
  const View<uint64_t> keys = workspace.take_plane<uint64_t>(call.out.size);
  for_strips(out.height, 32, [&](int top, int end, int /*worker*/) HWY_ATTR {
    draw_strip(from, keys, top, end, [in, z = from.z](int x, int y) {
      return uint64_t{std::bit_cast<uint32_t>(z.at(x, y))} << 32 | in.at(x, y);
    });
    for (int y = top; y < end; ++y) {
      std::transform(keys.row(y), keys.row(y) + out.width, out.row(y), [](uint64_t key) {
        return key == ~uint64_t{} ? std::bit_cast<Bits>(blank<T>()) : static_cast<Bits>(key);
      });
    }
  });
}

template <class T>
void fetch(const Call& call, const Footprints& from, Workspace& workspace) {
  const View<T> in = call.in[0].as<T>(), out = call.out.as<T>();
  const View<float> nearest = workspace.take_plane<float>(call.in[0].size);
  draw_depth(from, nearest);
  for_rows(out.height, [&](int y, int /*worker*/) {
    for (int x = 0; x < out.width; ++x) {
      const Spot at = from.centre.at(x, y);
      const bool is_seen =
          in.contains(at.x, at.y) && !Align::is_hidden(from.z.at(x, y), nearest.at(at.x, at.y));
      out.at(x, y) = is_seen ? in.at(at.x, at.y) : blank<T>();
    }
  });
}

void run_align(Calls calls, Workspace& workspace) {
  const Call& call = calls[0];
  const auto& align = call.parameters<Align>();
  const View<float> depth = call.in[align.way == Align::Way::move_depth ? 0 : 2].as<float>();
  const Footprints footprints(workspace, align.depth_size);
  for_rows(depth.height, [&](int y, int /*worker*/) {
    project_row(align, align.corners(call.table<float>()), depth.row(y), y, footprints);
  });
  if (align.way == Align::Way::move_depth) return draw_depth(footprints, call.out.as<float>());
  with_pixels(call.in[0], [&]<class T>(View<const T> /*in*/) {
    (align.way == Align::Way::carry ? carry<T> : fetch<T>)(call, footprints, workspace);
  });
}

void add_align(Kernels& kernels) { kernels.add({"align"}, run_align); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(align)
#endif
