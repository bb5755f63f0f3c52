#pragma once

#include <cstring>

#include "fusion/block.h"

// What one depth image does to the volume: the maths that both backends compile.
namespace depthscope::fusion {

// Some decisions are made for squares of this many pixels a side.
inline constexpr int tile_side = 4;
inline constexpr int tile_shift = 2;

// A camera, ready to have points looked up in its picture.
struct Lens {
  Camera camera;
  float ray_limit_squared = 0;
  bool is_distorted = false;

  // False where the point, in the camera's frame, is not in the picture. `place` is measured from
  // the picture's corner, so its whole parts are the pixel.
  DS_PIXEL bool find(Vec3 point, Vec2& place) const {
    const float nearness = 1 / point.z;
    Vec2 at{point.x * nearness, point.y * nearness};
    if (is_distorted) {
      if (!(at.x * at.x + at.y * at.y <= ray_limit_squared)) return false;
      at = camera.distortion.apply(at);
    }
    const float across = at.x * camera.fx + (camera.cx + 0.5F);
    const float down = at.y * camera.fy + (camera.cy + 0.5F);
    if (!(point.z > 0 && across >= 0 && down >= 0 &&
          across < static_cast<float>(camera.size.width) &&
          down < static_cast<float>(camera.size.height)))
      return false;
    place = {across, down};
    return true;
  }
  DS_PIXEL bool find(Vec3 point, int& x, int& y) const {
    Vec2 place;
    const bool is_inside = find(point, place);
    x = static_cast<int>(place.x);
    y = static_cast<int>(place.y);
    return is_inside;
  }
};

// What the same camera saw some frames ago.
struct EarlierView {
  View<const float> clearance;  // no data until there has been one
  Lens lens;
  Pose from_now;
};

// Colour that another lens took.
struct OtherColor {
  // More than a slanted surface recedes within a cell.
  static constexpr float hidden_ratio = 1.1F;

  View<const Rgba> pixels;  // no data where there is none, or the depth's own lens took it
  Lens lens;
  Pose from_depth;
  int cell_side = 1;       // in its pixels; wide enough that a surface leaves no cell empty
  View<unsigned> nearest;  // for each cell, the bits of the least z in it
  View<Rgba> painted;      // for each depth pixel; an alpha of 0 is not seen
};

struct Sighting {
  // The distance is truncated at a band that widens as a sensor's noise does.
  static constexpr float least_band_voxels = 4, most_band_voxels = 16,
                         band_per_square_metre = 0.008F;
  // A voxel weighs as much as this many readings at most, so that it can still change.
  static constexpr float most_readings = 64;
  // What is left of the weight of a surface that is seen through.
  static constexpr float fading = 0.7F;
  // Weight falls off over the last third of the band behind a surface. More would shift it.
  static constexpr float taper = 3, least_taper = 0.1F;
  // With fewer sightings than this, an empty voxel loses one each time that it lies deep behind a
  // surface.
  static constexpr int sure_sightings = 8;
  // Blocks are made this far around a reading.
  static constexpr float claim_voxels = 2;

  View<const float> depth;
  View<const Rgba> color;  // for each depth pixel; no data where there is none
  View<const Vec2> rays;   // of a distorted lens
  Lens lens;
  Vec2 least_ray, most_ray;  // what the picture spans, in x/z and y/z
  Pose to_world, from_world;
  float voxel_m = 0, voxels_per_metre = 0;
  float farthest_m = 0;
  // From here on a pixel is about as wide as a voxel, and would leave terraces on a slope.
  float coarse_m = 0;
  float tear = 0;  // readings that differ by this share are of different surfaces
  Box crop;

  View<float> tiles;  // the nearest reading in each, or 0
  // The nearest in each tile and those around it, so all in front of that is surely empty. It is 0
  // or negative for a tile that is left out.
  View<float> clearance;
  EarlierView earlier[2];
  OtherColor other;

  [[nodiscard]] DS_PIXEL float band_at(float z) const {
    return clamped(z * z * band_per_square_metre, least_band_voxels * voxel_m,
                   most_band_voxels * voxel_m);
  }

  // NaN where the lens has no inverse.
  [[nodiscard]] DS_PIXEL Vec3 point_at(int x, int y, float z) const {
    const Camera& camera = lens.camera;
    const Vec2 ray = lens.is_distorted ? rays.at(x, y)
                                       : Vec2{(static_cast<float>(x) - camera.cx) / camera.fx,
                                              (static_cast<float>(y) - camera.cy) / camera.fy};
    return {ray.x * z, ray.y * z, z};
  }

  // Step 1, for each tile. True when all of it is too far away for voxels of this size.
  [[nodiscard]] DS_PIXEL bool measure_tile(int x, int y) const {
    const float nearest = least_reading(depth, tile_side * x, tile_side * y, tile_side);
    tiles.at(x, y) = nearest;
    return nearest > farthest_m;
  }

  // Step 2, for each tile.
  DS_PIXEL void clear_tile(int x, int y) const {
    const float around = least_reading(tiles, x - 1, y - 1, 3), own = tiles.at(x, y);
    clearance.at(x, y) = own > 0 && !is_newcomer(x, y, own) ? around : -around;
  }

  // Step 3, for each pixel: the blocks from `first` to `last` must exist, if it says true.
  DS_PIXEL bool find_blocks(int x, int y, Index3& first, Index3& last) const {
    const float z = depth.at(x, y);
    if (!(z > least_claiming_depth(x, y) && z <= farthest_m &&
          clearance.at(x >> tile_shift, y >> tile_shift) > 0))
      return false;
    const Vec3 point = to_world.apply(point_at(x, y, z)), at = point * voxels_per_metre;
    if (!crop.holds(point, band_at(z)) ||
        !(fabsf(at.x) < reach_voxels && fabsf(at.y) < reach_voxels && fabsf(at.z) < reach_voxels))
      return false;
    first = block_around(at, -claim_voxels);
    last = block_around(at, claim_voxels);
    return true;
  }

  // Steps 4 and 5, for colour from another lens: where a reading lands in it, and what it gets.
  DS_PIXEL bool find_in_other(int x, int y, int& other_x, int& other_y, float& z) const {
    if (!(depth.at(x, y) > 0)) return false;
    const Vec3 point = other.from_depth.apply(point_at(x, y, depth.at(x, y)));
    z = point.z;
    return other.lens.find(point, other_x, other_y);
  }
  [[nodiscard]] DS_PIXEL unsigned& other_cell(int other_x, int other_y) const {
    return other.nearest.at(other_x / other.cell_side, other_y / other.cell_side);
  }
  DS_PIXEL void paint(int x, int y) const {
    int other_x = 0, other_y = 0;
    float z = 0;
    const bool is_seen =
        !is_on_outline(x, y) && find_in_other(x, y, other_x, other_y, z) &&
        bits_of(z * (1 / OtherColor::hidden_ratio)) <= other_cell(other_x, other_y);
    other.painted.at(x, y) = is_seen ? other.pixels.at(other_x, other_y) : Rgba{0, 0, 0, 0};
  }
  // Those of positive floats sort as the floats do.
  [[nodiscard]] DS_PIXEL static unsigned bits_of(float z) {
    unsigned bits = 0;
    memcpy(&bits, &z, sizeof bits);
    return bits;
  }

  // Step 6, for each block: its first voxel in the camera's frame, and whether any may be in view.
  [[nodiscard]] DS_PIXEL Vec3 corner_of(BlockKey key) const {
    return from_world.apply(as_point(place_of(key)) * (block_side * voxel_m));
  }
  [[nodiscard]] DS_PIXEL Vec3 offset_of(int voxel) const {
    return from_world.rotate(as_point(voxel_place(voxel)) * voxel_m);
  }
  [[nodiscard]] DS_PIXEL bool may_see(Vec3 corner) const {
    const Vec3 middle = corner + offset_of(block_voxels - 1) * 0.5F;
    const float radius = 6.2F * voxel_m;
    const auto is_beyond = [&](float along, float ray) {
      return along - ray * middle.z > radius * sqrtf(1 + ray * ray);
    };
    return middle.z > -radius && !is_beyond(middle.x, most_ray.x) &&
           !is_beyond(middle.y, most_ray.y) && !is_beyond(-middle.x, -least_ray.x) &&
           !is_beyond(-middle.y, -least_ray.y);
  }

  // Step 7, for each of its voxels, at `point` in the camera's frame.
  DS_PIXEL void update(Vec3 point, Block& block, int voxel) const {
    Vec2 place;
    if (!lens.find(point, place)) return;
    const auto x = static_cast<int>(place.x), y = static_cast<int>(place.y);
    const float reading = point.z > coarse_m ? blended(place, depth.at(x, y)) : depth.at(x, y);
    const float ahead = reading - point.z, band = band_at(point.z);
    const float clear_to = clearance.at(x >> tile_shift, y >> tile_shift);
    if (!(reading > 0 && ahead > -2 * band && clear_to > 0)) return;

    const int32_t state = block.state[voxel];
    if (!(ahead > -band)) {
      // Only stray readings reach this far behind a surface, and they must not add up to another.
      if (distance_of(state) >= 0 && sightings_of(state) > 0 &&
          sightings_of(state) < sure_sightings)
        block.state[voxel] -= 1 << 8;
      return;
    }
    const auto was = static_cast<float>(distance_of(state));
    const bool is_seen_through = clear_to - point.z > band;
    const bool is_refuted = is_seen_through && was < Block::steps_per_voxel;
    const float held = is_refuted ? block.weight[voxel] * fading : block.weight[voxel];
    // Noise grows with the square of the distance, and what lies behind a surface is a guess.
    const float squared = point.z * point.z + 0.25F;
    const float weight =
        clamped((1 + ahead / band) * taper, least_taper, 1.0F) / (squared * squared);
    const float share = weight / (held + weight);
    const float seen = lesser(ahead, band) * (voxels_per_metre * Block::steps_per_voxel);
    block.weight[voxel] = lesser(held + weight, greater(held, weight * most_readings));

    int paintings = is_refuted ? 0 : paintings_of(state);
    if (color.data != nullptr && ahead < band && color.at(x, y).a != 0) {
      const Rgba pixel = color.at(x, y);
      const float color_share = greater(share, 1 / static_cast<float>(paintings + 1));
      const auto mixed = [&](int channel, uint8_t level) {
        return mix(static_cast<float>(channel_of(block.color[voxel], channel)),
                   static_cast<float>(level) * Block::steps_per_level, color_share)
               << 10 * channel;
      };
      block.color[voxel] = mixed(0, pixel.r) | mixed(1, pixel.g) | mixed(2, pixel.b);
      paintings = lesser(paintings + 1, 255);
    }
    block.state[voxel] =
        mix(was, seen, share) * 65536 | lesser(sightings_of(state) + 1, 255) << 8 | paintings;
  }

 private:
  // Between the four readings around a place, if they are of one surface.
  [[nodiscard]] DS_PIXEL float blended(Vec2 place, float nearest) const {
    const float u = greater(place.x - 0.5F, 0.0F), v = greater(place.y - 0.5F, 0.0F);
    const auto left = static_cast<int>(u), top = static_cast<int>(v);
    const int right = lesser(left + 1, depth.width - 1), bottom = lesser(top + 1, depth.height - 1);
    const float a = depth.at(left, top), b = depth.at(right, top);
    const float c = depth.at(left, bottom), d = depth.at(right, bottom);
    const float least = lesser(lesser(a, b), lesser(c, d));
    if (!(greater(greater(a, b), greater(c, d)) - least < tear * least)) return nearest;
    const float across = u - static_cast<float>(left);
    const float above = a + (b - a) * across, below = c + (d - c) * across;
    return above + (below - above) * (v - static_cast<float>(top));
  }

  // Another lens may well show what is behind such a reading.
  [[nodiscard]] DS_PIXEL bool is_on_outline(int x, int y) const {
    const float across =
        greater(depth.at(greater(x - 1, 0), y), depth.at(lesser(x + 1, depth.width - 1), y));
    const float down =
        greater(depth.at(x, greater(y - 1, 0)), depth.at(x, lesser(y + 1, depth.height - 1)));
    return greater(across, down) > OtherColor::hidden_ratio * depth.at(x, y);
  }

  // Where pixels are much finer than voxels, every second or fourth speaks for the rest.
  [[nodiscard]] DS_PIXEL float least_claiming_depth(int x, int y) const {
    const float claim_px_m = claim_voxels * voxel_m * fabsf(lens.camera.fx);
    return ((x | y) & 3) == 0 ? 0 : ((x | y) & 1) == 0 ? 0.25F * claim_px_m : 0.5F * claim_px_m;
  }

  [[nodiscard]] DS_PIXEL static int mix(float from, float to, float share) {
    return static_cast<int>(rintf(from + (to - from) * share));
  }

  [[nodiscard]] DS_PIXEL static Index3 block_around(Vec3 at, float shift) {
    const auto along = [&](float voxels) {
      const auto whole = static_cast<int>(voxels + shift);
      return (whole - (static_cast<float>(whole) > voxels + shift ? 1 : 0)) >> 3;
    };
    return {along(at.x), along(at.y), along(at.z)};
  }

  template <class Float>
  [[nodiscard]] DS_PIXEL static float least_reading(View<Float> plane, int left, int top,
                                                    int side) {
    constexpr float none = 1e30F;
    float least = none;
    for (int y = greater(top, 0); y < lesser(top + side, plane.height); ++y) {
      for (int x = greater(left, 0); x < lesser(left + side, plane.width); ++x)
        least = lesser(least, plane.at(x, y) > 0 ? plane.at(x, y) : none);
    }
    return least < none ? least : 0;
  }

  // Whether the camera saw through this place a short while ago. What moves is so kept out of the
  // model, and joins it once it has stayed.
  [[nodiscard]] DS_PIXEL bool is_newcomer(int tile_x, int tile_y, float z) const {
    const Vec3 point = point_at(lesser(tile_side * tile_x + tile_side / 2, depth.width - 1),
                                lesser(tile_side * tile_y + tile_side / 2, depth.height - 1), z);
    for (const EarlierView& view : earlier) {
      const Vec3 then = view.from_now.apply(point);
      int x = 0, y = 0;
      if (view.clearance.data != nullptr && view.lens.find(then, x, y) &&
          fabsf(view.clearance.at(x >> tile_shift, y >> tile_shift)) >
              1.05F * then.z + band_at(then.z))
        return true;
    }
    return false;
  }
};

}  // namespace depthscope::fusion
