#include "app/viewer/playback/broadcast.h"

#include <utility>

#include "io/dds/publisher.h"

namespace depthscope::viewer {

void Broadcast::open(const Orders& orders, const Stream& stream) {
  if (std::exchange(address_, orders.ros2_address) != orders.ros2_address) sink_ = nullptr;
  if (sink_ || address_.empty()) return;
  if (const std::optional<Rig> rig = stream.is_live() ? stream.live().described() : stream.rig())
    sink_ = dds::open_publisher(address_, *rig);
}

void Broadcast::send(Engine& engine, const Orders& orders, const Stream& stream) {
  open(orders, stream);
  if (!sink_ || orders.published.empty()) return;
  const Delivery& delivery = engine.deliver(orders.published);
  std::vector<std::vector<OutputPlane>> planes(delivery.size());
  std::vector<OutputFrame> frames;
  for (size_t camera = 0; camera < delivery.size(); ++camera) {
    const CameraResult& result = delivery[camera];
    // While a pass is being wired, its plane may be missing.
    for (const std::string& name : orders.published)
      if (const DeliveredPlane plane = result.plane(name))
        planes[camera].push_back({name, plane.pixels.view(), plane.camera, plane.stamp_ns});
    if (!planes[camera].empty())
      frames.push_back({result.index, result.stamp_ns, planes[camera], {}, camera, result.pose});
  }
  sink_->write_together(frames);
}

}  // namespace depthscope::viewer
