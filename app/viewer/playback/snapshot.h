#pragma once

#include "core/backend.h"

namespace depthscope::viewer {

// What the window asks to be computed.
struct Orders {
  Preset preset;
  uint64_t revision = 0;  // of the preset
  std::vector<std::string> wanted;
  // Those of them that the window reads itself. While paused it gets them all.
  std::vector<std::string> inspected;
  std::vector<bool> is_resting;  // for each camera
};

// A plane in host memory. Absent pixels mean that it was not inspected.
struct HostPlane {
  PlaneView pixels;
  Camera camera;
  int64_t stamp_ns = 0;  // of the stream that it comes from

  explicit operator bool() const { return static_cast<bool>(pixels); }
};

// One camera's frame, as far as the window's own thread needs to know it.
struct Snapshot {
  std::shared_ptr<const Orders> orders;
  std::shared_ptr<const Plan> plan;
  int64_t index = 0;
  int64_t stamp_ns = 0;
  std::optional<Pose> pose;  // rig to world
  bool is_exact = true;
  std::vector<PlaneId> copied;
  std::vector<OwnedPlane> copies;  // at least one for each of `copied`
  std::vector<int64_t> stamps_ns;  // for each of `copied`
  std::vector<StageTime> times;

  [[nodiscard]] HostPlane plane(std::string_view name) const {
    const PlaneId id = plan->find(name);
    for (size_t i = 0; i < copied.size(); ++i)
      if (copied[i] == id) return {copies[i].view(), plan->planes[id].camera, stamps_ns[i]};
    return {};
  }
  // Null for a pass that was added since.
  [[nodiscard]] const PassStatus* status(uint64_t entry_id) const {
    for (size_t i = 0; i < plan->passes.size(); ++i)
      if (orders->preset.passes[i].id == entry_id) return &plan->passes[i];
    return nullptr;
  }
};

}  // namespace depthscope::viewer
