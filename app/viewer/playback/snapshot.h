#pragma once

#include "engine/delivery.h"

namespace depthscope::viewer {

// What the window asks to be computed.
struct Orders {
  Preset preset;
  uint64_t revision = 0;  // of the preset
  std::vector<std::string> wanted;
  // Those of them that the window reads itself. While paused it gets them all.
  std::vector<std::string> inspected;
  std::vector<bool> is_resting;  // for each camera
  bool wants_motion = false;
  std::string ros2_address;            // empty unless frames are published
  std::vector<std::string> published;  // among those wanted
};

// A plane in host memory. Absent pixels mean that it was not inspected.
struct HostPlane {
  PlaneView pixels;
  Camera camera;
  int64_t stamp_ns = 0;  // of the stream that it comes from

  explicit operator bool() const { return static_cast<bool>(pixels); }
};

// Valid while `result` is.
inline HostPlane host_plane(const CameraResult& result, std::string_view name) {
  const DeliveredPlane plane = result.plane(name);
  return {plane.pixels.view(), plane.camera, plane.stamp_ns};
}

// One camera's frame, as far as the window's own thread needs to know it.
struct Snapshot : CameraResult {
  std::shared_ptr<const Orders> orders;

  // Null for a pass that was added since.
  [[nodiscard]] const PassStatus* status(uint64_t entry_id) const {
    for (size_t i = 0; i < plan->passes.size(); ++i)
      if (orders->preset.passes[i].id == entry_id) return &plan->passes[i];
    return nullptr;
  }
};

}  // namespace depthscope::viewer
