#include "engine/odometer.h"

#include <utility>

#include "engine/arrivals.h"

namespace depthscope {

Motion Odometer::advance(const Frame& frame, bool tracks) {
  const std::optional<Pose> last = std::exchange(state.last_pose, frame.pose);
  if (frame.pose || !tracks) {
    state.tracker = {};
    return frame.pose ? motion_between(last, *frame.pose) : Motion{};
  }
  std::optional<Frame> on_host;
  for (const char* name : {"depth", "color"}) {
    const StreamImage* image = frame.find(name);
    if (image == nullptr || !image->pixels.is_on_device) continue;
    if (!on_host) on_host = frame;
    copy_to_host(*on_host->find(name));
  }
  if (!tracker_) tracker_ = std::make_unique<track::Tracker>();
  Motion motion = tracker_->track(on_host ? *on_host : frame, state.tracker);
  motion.is_known = frame.tracks_pose && !motion.is_lost();
  return motion;
}

}  // namespace depthscope
