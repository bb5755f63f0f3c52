#include "fusion/volume_check.h"

#include <algorithm>

#include "fusion/sample_room.h"

namespace depthscope::fusion {

std::string first_difference(Volume& a, Volume& b) {
  const std::vector<PlacedBlock> first = a.blocks(), second = b.blocks();
  if (!std::ranges::equal(first, second, {}, &PlacedBlock::key, &PlacedBlock::key))
    return fmt::format("the blocks differ: {} against {}", first.size(), second.size());
  for (size_t i = 0; i < first.size(); ++i) {
    if (std::ranges::equal(std::as_bytes(std::span(first[i].block, 1)),
                           std::as_bytes(std::span(second[i].block, 1))))
      continue;
    const auto [x, y, z] = place_of(first[i].key);
    return fmt::format("block ({}, {}, {}) differs", x, y, z);
  }
  return a.share_too_far() == b.share_too_far() ? "" : "the counts of far readings differ";
}

std::vector<Shot> checking_shots(Size size, int moments) {
  const Camera plain = sample_room::camera_of(size);
  Camera bent = plain, color = sample_room::camera_of({size.width * 3 / 2, size.height + 5});
  bent.distortion = {.k1 = -0.2F, .k2 = 0.03F, .p1 = 0.002F, .p2 = -0.001F, .k4 = 0.01F};
  bent.to_rig.translation = {-0.3F, 0.1F, 0};
  color.distortion = {.k1 = 0.1F};
  color.to_rig.translation = {-0.2F, 0.1F, 0};
  std::vector<Shot> shots;
  for (int moment = 0; moment < moments; ++moment) {
    const int frame = 8 * moment;
    shots.push_back(sample_room::shot_at(frame, plain, plain, sample_room::pose_at(frame)));
    shots.push_back(sample_room::shot_at(frame, bent, color, sample_room::pose_at(frame)));
    shots.back().camera = 1;
  }
  return shots;
}

void check_cuda_volume(const cuda::Device& gpu, Size size, float voxel_m) {
  // Enough for the room's surfaces, several blocks deep.
  const Settings settings{.voxel_m = voxel_m,
                          .budget_mb = 2 + static_cast<int>(0.03F / (voxel_m * voxel_m))};
  const std::unique_ptr<Volume> on_cpu = make_cpu_volume(settings);
  const std::unique_ptr<Volume> on_gpu = make_cuda_volume(settings, gpu);
  for (const Shot& shot : checking_shots(size, 3)) {
    on_cpu->add(shot);
    on_gpu->add(shot);
  }
  if (const std::string found = first_difference(*on_gpu, *on_cpu); !found.empty())
    throw cuda::Failure(
        fmt::format("the fusing kernels disagree with the CPU on {} ({})", gpu.name, found));
}

}  // namespace depthscope::fusion
