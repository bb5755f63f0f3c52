// The vector form of Sighting::update, with the same order of operations.

#include "fusion/cpu/update_block.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fusion/cpu/update_block.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/points-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

using fusion::Block, fusion::Sighting;

// Pixel (0, 0) stands in for those that are not in the picture.
struct Found {
  FloatMask is_inside;
  Floats across, down;
  Ints x, y;
};

HWY_INLINE Found find(const fusion::Lens& lens, const Points& points) {
  const Camera& camera = lens.camera;
  const Floats nearness = splat(1) / points.z;
  Floats x = points.x * nearness, y = points.y * nearness;
  FloatMask is_inside = is_reading(points.z);
  if (lens.is_distorted) {
    is_inside = And(is_inside, Le(x * x + y * y, splat(lens.ray_limit_squared)));
    distort(camera.distortion, x, y);
  }
  x = x * splat(camera.fx) + splat(camera.cx + 0.5F);
  y = y * splat(camera.fy) + splat(camera.cy + 0.5F);
  is_inside = And(is_inside, And(And(Ge(x, Zero(f32)), Lt(x, splat(camera.size.width))),
                                 And(Ge(y, Zero(f32)), Lt(y, splat(camera.size.height)))));
  x = IfThenElseZero(is_inside, x);
  y = IfThenElseZero(is_inside, y);
  return {is_inside, x, y, to_fitting_ints(x), to_fitting_ints(y)};
}

template <class T>
HWY_INLINE Ints offsets_in(const View<T>& plane, Ints x, Ints y) {
  return y * Set(i32, plane.stride) + x;
}

HWY_INLINE Floats readings_at(const Sighting& sighting, const Found& at, Floats z) {
  const View<const float>& depth = sighting.depth;
  const auto gather = [&](Ints x, Ints y) HWY_ATTR {
    return GatherIndex(f32, depth.data, offsets_in(depth, x, y));
  };
  const Floats nearest = gather(at.x, at.y);
  const FloatMask is_coarse = Gt(z, splat(sighting.coarse_m));
  if (AllFalse(f32, is_coarse)) return nearest;
  const Floats u = greater(at.across - splat(0.5F), Zero(f32)),
               v = greater(at.down - splat(0.5F), Zero(f32));
  const Ints left = to_fitting_ints(u), top = to_fitting_ints(v), one = Set(i32, 1);
  const Ints right = Min(left + one, Set(i32, depth.width - 1)),
             bottom = Min(top + one, Set(i32, depth.height - 1));
  const Floats a = gather(left, top), b = gather(right, top), c = gather(left, bottom),
               d = gather(right, bottom);
  const Floats least = lesser(lesser(a, b), lesser(c, d));
  const FloatMask is_whole =
      Lt(greater(greater(a, b), greater(c, d)) - least, splat(sighting.tear) * least);
  const Floats across = u - to_floats(left);
  const Floats above = a + (b - a) * across, below = c + (d - c) * across;
  return IfThenElse(And(is_coarse, is_whole), above + (below - above) * (v - to_floats(top)),
                    nearest);
}

HWY_INLINE Ints mix(Floats from, Floats to, Floats share) {
  return NearestInt(from + (to - from) * share);
}

HWY_INLINE Ints choose(FloatMask mask, Ints yes, Ints no) {
  return IfThenElse(RebindMask(i32, mask), yes, no);
}

HWY_INLINE Ints counted_up(Ints count) { return Min(count + Set(i32, 1), Set(i32, 255)); }

template <int Channel>
HWY_INLINE Ints mixed(Ints colors, Words pixels, Floats share) {
  const Ints steps = And(ShiftRight<10 * Channel>(colors), Set(i32, 1023));
  const Floats seen = to_floats(channel<Channel>(pixels)) * splat(Block::steps_per_level);
  return ShiftLeft<10 * Channel>(mix(to_floats(steps), seen, share));
}

// Returns how many colours each voxel has had now.
HWY_INLINE Ints paint(const View<const Rgba>& picture, const Found& at, FloatMask is_near,
                      Floats share, Ints paintings, int32_t* voxels) {
  if (picture.data == nullptr || AllFalse(f32, is_near)) return paintings;
  const Words pixels = GatherIndex(u32, reinterpret_cast<const uint32_t*>(picture.data),
                                   offsets_in(picture, at.x, at.y));
  const FloatMask is_painted = AndNot(as_float_mask(Eq(channel<3>(pixels), Zero(i32))), is_near);
  share = greater(share, splat(1) / to_floats(paintings + Set(i32, 1)));
  const Ints colors = load(voxels);
  store(choose(is_painted,
               Or3(mixed<0>(colors, pixels, share), mixed<1>(colors, pixels, share),
                   mixed<2>(colors, pixels, share)),
               colors),
        voxels);
  return choose(is_painted, counted_up(paintings), paintings);
}

HWY_INLINE void update_voxels(const Sighting& sighting, const Points& points, Block& block,
                              int voxel) {
  const Found at = find(sighting.lens, points);
  if (AllFalse(f32, at.is_inside)) return;
  const Floats z = points.z;
  const Floats reading = readings_at(sighting, at, z);
  const Floats ahead = reading - z;
  const Floats band = clamp_to(z * z * splat(Sighting::band_per_square_metre),
                               Sighting::least_band_voxels * sighting.voxel_m,
                               Sighting::most_band_voxels * sighting.voxel_m);
  FloatMask counts = And(at.is_inside, And(is_reading(reading), Gt(ahead, splat(-2) * band)));
  if (AllFalse(f32, counts)) return;
  const Floats clear_to =
      GatherIndex(f32, sighting.clearance.data,
                  offsets_in(sighting.clearance, ShiftRight<fusion::tile_shift>(at.x),
                             ShiftRight<fusion::tile_shift>(at.y)));
  counts = And(counts, is_reading(clear_to));

  const Ints state = load(block.state + voxel);
  const Ints byte = Set(i32, 255), sighted = And(ShiftRight<8>(state), byte);
  const FloatMask is_unsure =
      as_float_mask(And(And(Gt(state, Set(i32, -1)), Gt(sighted, Zero(i32))),
                        Lt(sighted, Set(i32, Sighting::sure_sightings))));
  const Ints doubted = choose(And(counts, is_unsure), state - Set(i32, 1 << 8), state);
  counts = And(counts, Gt(ahead, Neg(band)));
  if (AllFalse(f32, counts)) return store(doubted, block.state + voxel);

  const Floats was = to_floats(ShiftRight<16>(state)), had = load(block.weight + voxel);
  const FloatMask is_refuted = And(Gt(clear_to - z, band), Lt(was, splat(Block::steps_per_voxel)));
  const Floats held = IfThenElse(is_refuted, had * splat(Sighting::fading), had);
  const Floats squared = z * z + splat(0.25F);
  const Floats weight =
      clamp_to((splat(1) + ahead / band) * splat(Sighting::taper), Sighting::least_taper, 1) /
      (squared * squared);
  const Floats share = weight / (held + weight);
  const Floats seen =
      lesser(ahead, band) * splat(sighting.voxels_per_metre * Block::steps_per_voxel);
  const Floats total =
      lesser(held + weight, greater(held, weight * splat(Sighting::most_readings)));
  store(IfThenElse(counts, total, had), block.weight + voxel);

  const Ints paintings =
      paint(sighting.color, at, And(counts, Lt(ahead, band)), share,
            choose(is_refuted, Zero(i32), And(state, byte)), block.color + voxel);
  const Ints sightings = counted_up(sighted);
  const Ints next = Or3(ShiftLeft<16>(mix(was, seen, share)), ShiftLeft<8>(sightings), paintings);
  store(choose(counts, next, doubted), block.state + voxel);
}

void update_all_voxels(const Sighting& sighting, const fusion::VoxelOffsets& offsets, Vec3 corner,
                       Block& block) {
  const auto* next = reinterpret_cast<const std::byte*>(&block + 1);
  for (int voxel = 0; voxel < fusion::block_voxels; voxel += lanes) {
    // Memory holds it back, and the next block most often follows this one.
    for (int part = 0; part < 3; ++part) __builtin_prefetch(next + 4 * (3 * voxel + part * lanes));
    const Points points{splat(corner.x) + load(offsets.x + voxel),
                        splat(corner.y) + load(offsets.y + voxel),
                        splat(corner.z) + load(offsets.z + voxel)};
    update_voxels(sighting, points, block, voxel);
  }
}

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace depthscope::cpu {
HWY_EXPORT(update_all_voxels);
}

void depthscope::fusion::update_block(const Sighting& sighting, const VoxelOffsets& offsets,
                                      Vec3 corner, Block& block) {
  using namespace depthscope::cpu;
  HWY_DYNAMIC_DISPATCH(update_all_voxels)(sighting, offsets, corner, block);
}
#endif
