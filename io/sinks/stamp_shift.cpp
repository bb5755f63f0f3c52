#include "io/sinks/stamp_shift.h"

#include <fmt/core.h>

#include <algorithm>

namespace depthscope::ros {

StampShift::StampShift(const Rig& rig) {
  for (size_t camera = 0; camera < rig.cameras().size(); ++camera) {
    const Source& source = *rig.cameras()[camera].source;
    for (int64_t index = 0; index < rig.frames(); ++index)
      if (const std::optional<int64_t> own = rig.frame_of(camera, index))
        start_at(std::min(source.stamp_ns(*own), source.color_stamp_ns(*own)));
  }
}

void StampShift::start_at(int64_t stamp_ns) { shift_ns_ = std::max(shift_ns_, -stamp_ns); }

int64_t StampShift::apply(int64_t stamp_ns) {
  has_clamped_ |= stamp_ns + shift_ns_ < 0;
  return std::max<int64_t>(stamp_ns + shift_ns_, 0);
}

std::vector<std::string> StampShift::warnings(const std::string& file) const {
  std::vector<std::string> all;
  if (shift_ns_ > 0)
    all.push_back(
        fmt::format("{}: ROS has no time before 0, so every stamp is {:.9g} s later "
                    "than the source's",
                    file, shift_ns_ * 1e-9));
  if (has_clamped_)
    all.push_back(fmt::format(
        "{}: the source's time ran back past 0, which ROS cannot hold, so those stamps are 0",
        file));
  return all;
}

}  // namespace depthscope::ros
