#pragma once

#include <cmath>

#include "core/camera.h"

// The volume is sparse: space is cut into blocks of voxels, and only those near a surface exist.
// Voxel (x, y, z) samples the world at that many voxel sizes from its origin.
namespace depthscope::fusion {

inline constexpr int block_side = 8;
inline constexpr int block_voxels = block_side * block_side * block_side;

struct Index3 {
  int x = 0, y = 0, z = 0;
  bool operator==(const Index3&) const = default;
};

DS_PIXEL constexpr Index3 operator+(Index3 a, Index3 b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
DS_PIXEL Vec3 as_point(Index3 at) {
  return {static_cast<float>(at.x), static_cast<float>(at.y), static_cast<float>(at.z)};
}
DS_PIXEL constexpr Index3 voxel_place(int voxel) { return {voxel & 7, voxel >> 3 & 7, voxel >> 6}; }
DS_PIXEL constexpr int voxel_at(Index3 place) { return place.x | place.y << 3 | place.z << 6; }

// A block's place, in 21 bits an axis. No block's is 0.
using BlockKey = unsigned long long;
inline constexpr int key_bias = 1 << 20;
// Farther from the origin than this many voxels, a float no longer tells them well apart.
inline constexpr float reach_voxels = 4e6F;

DS_PIXEL constexpr BlockKey key_of(Index3 block) {
  return static_cast<BlockKey>(block.x + key_bias) |
         static_cast<BlockKey>(block.y + key_bias) << 21 |
         static_cast<BlockKey>(block.z + key_bias) << 42;
}
DS_PIXEL constexpr Index3 place_of(BlockKey key) {
  constexpr int bits = 2 * key_bias - 1;
  return {static_cast<int>(key & bits) - key_bias, static_cast<int>(key >> 21 & bits) - key_bias,
          static_cast<int>(key >> 42) - key_bias};
}
DS_PIXEL constexpr unsigned hash_of(BlockKey key) {
  return static_cast<unsigned>((key ^ key >> 29) * 0x9E3779B97F4A7C15ULL >> 32);
}

// All zero at first.
struct alignas(64) Block {
  static constexpr float steps_per_voxel = 1024;
  static constexpr float steps_per_level = 4;

  float weight[block_voxels];
  // From the top: the signed distance to the surface in 16 bits of steps, positive in front of it,
  // then a byte each for how many readings and how many colours have counted.
  int32_t state[block_voxels];
  int32_t color[block_voxels];  // ten bits of steps a channel, with red lowest
};

DS_PIXEL int distance_of(int32_t state) { return state >> 16; }
DS_PIXEL int sightings_of(int32_t state) { return state >> 8 & 255; }
DS_PIXEL int paintings_of(int32_t state) { return state & 255; }
DS_PIXEL int channel_of(int32_t color, int channel) { return color >> 10 * channel & 1023; }

// Along the world's axes, in metres.
struct Box {
  Vec3 low{-1e30F, -1e30F, -1e30F}, high{1e30F, 1e30F, 1e30F};

  [[nodiscard]] DS_PIXEL bool holds(Vec3 point, float margin = 0) const {
    return point.x >= low.x - margin && point.y >= low.y - margin && point.z >= low.z - margin &&
           point.x <= high.x + margin && point.y <= high.y + margin && point.z <= high.z + margin;
  }
  bool operator==(const Box&) const = default;
};

}  // namespace depthscope::fusion
