#pragma once

#include <span>

#include "io/source.h"

namespace depthscope {

inline constexpr const char* lone_camera_name = "camera0";
// In the warning about such a camera.
inline constexpr const char* unplaced_words = "has no pose, so it is placed at the origin";

// `wanted`, with a number after it if it is taken.
std::string unused_name(const std::string& wanted, std::span<const std::string> taken);

// Cameras that play in step. The rig's frames are those of its first camera, and the others follow
// by nearest stamp within half of its period. A lone source is a rig of one.
class Rig {
 public:
  explicit Rig(std::vector<RigCamera> cameras);
  explicit Rig(std::shared_ptr<const Source> lone);

  // Never empty. No two share a name.
  [[nodiscard]] const std::vector<RigCamera>& cameras() const { return cameras_; }
  [[nodiscard]] const Source& first() const { return *cameras_[0].source; }
  [[nodiscard]] int64_t frames() const { return first().info().frames; }
  // The camera's own frame that goes with this frame of the rig; none when it sits that one out.
  [[nodiscard]] std::optional<int64_t> frame_of(size_t camera, int64_t rig_frame) const;
  [[nodiscard]] int64_t frames_sat_out(size_t camera) const;
  // Those of every camera, then a count for each that sits frames out.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  std::vector<RigCamera> cameras_;
  std::vector<std::vector<int64_t>> matches_;  // for each camera but the first; -1 sits out
};

// Every camera of every address. A camera without a name takes that of its file or folder. An
// address that shares no time with the first is shifted to start with it. Throws Error.
Rig open_rig(std::span<const std::string> addresses, const SourceOptions& options = {});

}  // namespace depthscope
