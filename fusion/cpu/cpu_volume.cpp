#include <algorithm>
#include <atomic>
#include <unordered_set>

#include "core/parallel.h"
#include "cpu/host_memory.h"
#include "cpu/kernel.h"
#include "fusion/cpu/update_block.h"
#include "fusion/volume.h"

namespace depthscope::fusion {
namespace {

// What one worker finds missing. Neighbouring readings ask for the same blocks over and over.
class alignas(64) Claims {
 public:
  void start() {
    missing_.clear();
    recent_.fill(0);
  }

  void claim(Index3 first, Index3 last, const std::unordered_set<BlockKey>& present) {
    for (int z = first.z; z <= last.z; ++z) {
      for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
          const BlockKey key = key_of({x, y, z});
          if (std::exchange(recent_[hash_of(key) % recent_.size()], key) != key &&
              !present.contains(key))
            missing_.push_back(key);
        }
      }
    }
  }

  [[nodiscard]] const std::vector<BlockKey>& missing() const { return missing_; }

 private:
  std::vector<BlockKey> missing_;
  std::array<BlockKey, 4096> recent_{};
};

class CpuVolume final : public Volume {
 public:
  explicit CpuVolume(const Settings& settings) : Volume(settings, Place::host) {}

  [[nodiscard]] size_t block_count() const override { return keys_.size(); }

 private:
  static constexpr size_t chunk_blocks = 64;
  using Chunk = std::array<Block, chunk_blocks>;

  Memory& memory() override { return memory_; }

  Outcome run(const Sighting& sighting) override {
    const size_t far_tiles = measure_tiles(sighting);
    if (!make_blocks(sighting)) return {.fits = false};
    if (sighting.other.pixels.data != nullptr) paint_from_other_lens(sighting);
    update_blocks(sighting);
    return {.far_tiles = far_tiles};
  }

  std::vector<PlacedBlock> read_blocks() override {
    std::vector<PlacedBlock> all(keys_.size());
    for (size_t i = 0; i < all.size(); ++i)
      all[i] = {keys_[i], &(*chunks_[i / chunk_blocks])[i % chunk_blocks]};
    return all;
  }

  static size_t measure_tiles(const Sighting& sighting) {
    const View<float> tiles = sighting.tiles;
    std::atomic<size_t> far_tiles = 0;
    cpu::for_rows(tiles.height, [&](int y, int /*worker*/) {
      size_t far = 0;
      for (int x = 0; x < tiles.width; ++x) far += sighting.measure_tile(x, y) ? 1 : 0;
      far_tiles += far;
    });
    cpu::for_rows(tiles.height, [&](int y, int /*worker*/) {
      for (int x = 0; x < tiles.width; ++x) sighting.clear_tile(x, y);
    });
    return far_tiles;
  }

  bool make_blocks(const Sighting& sighting) {
    claims_.resize(thread_count());
    for (Claims& claims : claims_) claims.start();
    cpu::for_rows(sighting.depth.height, [&](int y, int worker) {
      std::array<Index3, 2> span, last_span{Index3{1, 1, 1}};
      for (int x = 0; x < sighting.depth.width; ++x) {
        if (!sighting.find_blocks(x, y, span[0], span[1]) || span == last_span) continue;
        claims_[worker].claim(span[0], span[1], present_);
        last_span = span;
      }
    });
    const size_t had = keys_.size();
    for (const Claims& claims : claims_) {
      for (const BlockKey key : claims.missing()) {
        if (present_.insert(key).second) keys_.push_back(key);
        if (keys_.size() <= settings().most_blocks()) continue;
        keys_.resize(had);
        return false;
      }
    }
    chunks_.resize(divide_up(keys_.size(), chunk_blocks));
    return true;
  }

  static void paint_from_other_lens(const Sighting& sighting) {
    const View<unsigned> cells = sighting.other.nearest;
    std::fill_n(cells.data, cells.stride * cells.height, ~0U);
    cpu::for_rows(divide_up(sighting.depth.height, 2), [&](int row, int /*worker*/) {
      for (int x = 0; x < sighting.depth.width; x += 2) {
        int other_x = 0, other_y = 0;
        float z = 0;
        if (!sighting.find_in_other(x, 2 * row, other_x, other_y, z)) continue;
        const std::atomic_ref cell(sighting.other_cell(other_x, other_y));
        const unsigned bits = Sighting::bits_of(z);
        for (unsigned held = cell; bits < held && !cell.compare_exchange_weak(held, bits);) {
        }
      }
    });
    cpu::for_rows(sighting.depth.height, [&](int y, int /*worker*/) {
      for (int x = 0; x < sighting.depth.width; ++x) sighting.paint(x, y);
    });
  }

  void update_blocks(const Sighting& sighting) {
    for (int voxel = 0; voxel < block_voxels; ++voxel) {
      const Vec3 offset = sighting.offset_of(voxel);
      offsets_.x[voxel] = offset.x;
      offsets_.y[voxel] = offset.y;
      offsets_.z[voxel] = offset.z;
    }
    parallel_for(static_cast<int>(chunks_.size()), [&](int chunk, int /*worker*/) {
      std::unique_ptr<Chunk>& blocks = chunks_[chunk];
      if (!blocks) blocks = std::make_unique<Chunk>();
      const size_t first = chunk * chunk_blocks;
      for (size_t i = 0; i < chunk_blocks && first + i < keys_.size(); ++i) {
        const Vec3 corner = sighting.corner_of(keys_[first + i]);
        if (sighting.may_see(corner)) update_block(sighting, offsets_, corner, (*blocks)[i]);
      }
    });
  }

  VoxelOffsets offsets_{};
  cpu::HostMemory memory_;
  std::unordered_set<BlockKey> present_;
  std::vector<BlockKey> keys_;  // of the blocks, in their order
  std::vector<std::unique_ptr<Chunk>> chunks_;
  std::vector<Claims> claims_;
};

}  // namespace

std::unique_ptr<Volume> make_cpu_volume(const Settings& settings) {
  return std::make_unique<CpuVolume>(settings);
}

}  // namespace depthscope::fusion
