#include "cuda/result_copies.h"

#include <algorithm>

namespace depthscope::cuda {

Result ResultCopies::take(PlaneId id, const PlaneView& plane, Place place) {
  auto copy = std::ranges::find_if(
      copies_, [&](const Copy& made) { return made.id == id && made.place == place; });
  if (copy == copies_.end()) {
    copy = copies_.insert(copy, {id, place, pool(place).take(plane.bytes())});
    const auto direction = place == Place::host ? cudaMemcpyDeviceToHost : cudaMemcpyDeviceToDevice;
    check(cudaMemcpy2DAsync(copy->buffer.memory.get(), plane.pitch, plane.data, plane.pitch,
                            plane.row_bytes(), plane.rows(), direction, stream_),
          "copy a plane");
  }
  const std::shared_ptr<std::byte>& memory = copy->buffer.memory;
  return {{plane.kind, plane.size, memory.get(), plane.pitch}, memory, place};
}

void ResultCopies::give_back() {
  for (Copy& copy : copies_) pool(copy.place).give_back(std::move(copy.buffer));
  copies_.clear();
}

void ResultCopies::on_run() {
  give_back();
  pinned_.on_run();
  on_device_.on_run();
}

void ResultCopies::on_load() {
  give_back();
  pinned_.on_load();
  on_device_.on_load();
}

}  // namespace depthscope::cuda
