#include "fusion/cuda/kernels.h"

#include "cuda/kernel.cuh"

namespace depthscope::fusion {
namespace {

using cuda::thread_x, cuda::thread_y;

constexpr int update_threads = 128;

__global__ void measure_kernel(DS_IN_PLACE Sighting sighting, DeviceCounts* counts) {
  const int x = thread_x(), y = thread_y();
  if (sighting.tiles.contains(x, y) && sighting.measure_tile(x, y))
    atomicAdd(&counts->far_tiles, 1U);
}

__global__ void clear_kernel(DS_IN_PLACE Sighting sighting) {
  const int x = thread_x(), y = thread_y();
  if (sighting.tiles.contains(x, y)) sighting.clear_tile(x, y);
}

// A slot is written once, so a plain load that is stale only leads on to the atomic. A search this
// long means that the set is over its capacity, which is then known already.
__device__ __forceinline__ void claim(const DeviceBlocks& volume, BlockKey key) {
  for (unsigned step = 0; step <= volume.slot_mask; ++step) {
    if (step % 32 == 31 && atomicAdd(&volume.counts->blocks, 0U) > volume.capacity) return;
    BlockKey* slot = volume.present + ((hash_of(key) + step) & volume.slot_mask);
    BlockKey held = *slot;
    if (held == 0) held = atomicCAS(slot, 0ULL, key);
    if (held == key) return;
    if (held != 0) continue;
    const unsigned position = atomicAdd(&volume.counts->blocks, 1U);
    if (position < volume.capacity) volume.keys[position] = key;
    return;
  }
}

__global__ void claim_kernel(DS_IN_PLACE Sighting sighting, DeviceBlocks volume) {
  Index3 first, last;
  if (!sighting.depth.contains(thread_x(), thread_y()) ||
      !sighting.find_blocks(thread_x(), thread_y(), first, last))
    return;
  for (int z = first.z; z <= last.z; ++z) {
    for (int y = first.y; y <= last.y; ++y)
      for (int x = first.x; x <= last.x; ++x) claim(volume, key_of({x, y, z}));
  }
}

__global__ void shade_kernel(DS_IN_PLACE Sighting sighting) {
  const int x = 2 * thread_x(), y = 2 * thread_y();
  int other_x = 0, other_y = 0;
  float z = 0;
  if (sighting.depth.contains(x, y) && sighting.find_in_other(x, y, other_x, other_y, z))
    atomicMin(&sighting.other_cell(other_x, other_y), Sighting::bits_of(z));
}

__global__ void paint_kernel(DS_IN_PLACE Sighting sighting) {
  if (sighting.depth.contains(thread_x(), thread_y())) sighting.paint(thread_x(), thread_y());
}

// The host does not yet know how many blocks there are, so the grid strides over them.
__global__ void update_kernel(DS_IN_PLACE Sighting sighting, DeviceBlocks volume) {
  const unsigned count = volume.counts->blocks;
  if (count > volume.capacity) return;
  for (unsigned block = blockIdx.x; block < count; block += gridDim.x) {
    const Vec3 corner = sighting.corner_of(volume.keys[block]);
    if (!sighting.may_see(corner)) continue;
    for (int voxel = threadIdx.x; voxel < block_voxels; voxel += update_threads)
      sighting.update(corner + sighting.offset_of(voxel), volume.blocks[block], voxel);
  }
}

}  // namespace

void launch_sighting(cuda::Context& context, const Sighting& sighting, const DeviceBlocks& volume,
                     unsigned block_count) {
  const Size size{sighting.depth.width, sighting.depth.height};
  const cuda::Grid tiles = cuda::pixel_grid({sighting.tiles.width, sighting.tiles.height});
  context.clear(&volume.counts->far_tiles, 1);
  launch(context, measure_kernel, tiles, sighting, volume.counts);
  launch(context, clear_kernel, tiles, sighting);
  launch(context, claim_kernel, cuda::pixel_grid(size), sighting, volume);
  if (sighting.other.pixels.data != nullptr) {
    context.clear(sighting.other.nearest, 255);
    launch(context, shade_kernel, cuda::tile_grid(size, {64, 16}, {32, 8}), sighting);
    launch(context, paint_kernel, cuda::pixel_grid(size), sighting);
  }
  const int groups = static_cast<int>(clamped(block_count, 32U, 4096U));
  launch(context, update_kernel, {{groups}, {update_threads}}, sighting, volume);
}

}  // namespace depthscope::fusion
