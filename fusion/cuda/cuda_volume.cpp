#include <bit>

#include "cuda/device_memory.h"
#include "cuda/stream_context.h"
#include "fusion/cuda/kernels.h"
#include "fusion/volume.h"

namespace depthscope::fusion {
namespace {

class CudaVolume final : public Volume {
 public:
  CudaVolume(const Settings& settings, int ordinal)
      : Volume(settings, Place::device), ordinal_(ordinal), context_(ordinal) {
    const size_t capacity = settings.most_blocks(), slots = std::bit_ceil(2 * capacity);
    volume_ = {.present = zeroed<BlockKey>(slots),
               .slot_mask = static_cast<unsigned>(slots - 1),
               .keys = zeroed<BlockKey>(capacity),
               .blocks = zeroed<Block>(capacity),
               .capacity = static_cast<unsigned>(capacity),
               .counts = zeroed<DeviceCounts>(1)};
  }

  [[nodiscard]] size_t block_count() const override { return count_; }

 private:
  Memory& memory() override {
    cuda::use_device(ordinal_);
    return memory_;
  }

  Outcome run(const Sighting& sighting) override {
    cuda::use_device(ordinal_);
    launch_sighting(context_, sighting, volume_, count_);
    DeviceCounts counts{};
    download(volume_.counts, &counts, 1);
    if (counts.blocks > volume_.capacity) return {.fits = false};
    count_ = counts.blocks;
    return {.far_tiles = counts.far_tiles};
  }

  std::vector<PlacedBlock> read_blocks() override {
    std::vector<BlockKey> keys(count_);
    on_host_.resize(count_);
    download(volume_.keys, keys.data(), count_);
    download(volume_.blocks, on_host_.data(), count_);
    std::vector<PlacedBlock> all(count_);
    for (size_t i = 0; i < all.size(); ++i) all[i] = {keys[i], &on_host_[i]};
    return all;
  }

  template <class T>
  T* zeroed(size_t count) {
    T* items = context_.scratch<T>(count);
    context_.clear(items, count);
    return items;
  }

  template <class T>
  void download(T* from, T* to, unsigned count) {
    const Size rows{sizeof(T), static_cast<int>(count)};
    if (count > 0)
      memory().download({Kind::mask, rows, from, sizeof(T)}, {Kind::mask, rows, to, sizeof(T)});
  }

  int ordinal_;
  cuda::StreamContext context_;
  cuda::DeviceMemory memory_{context_.stream()};
  DeviceBlocks volume_{};
  unsigned count_ = 0;
  std::vector<Block> on_host_;
};

}  // namespace

std::unique_ptr<Volume> make_cuda_volume(const Settings& settings, const cuda::Device& gpu) {
  return std::make_unique<CudaVolume>(settings, gpu.ordinal);
}

}  // namespace depthscope::fusion
