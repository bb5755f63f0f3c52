#include "render/camera_path.h"

#include <algorithm>
#include <utility>

#include "core/error.h"

namespace depthscope::render {
namespace {

constexpr int64_t most_stops = 512;     // each costs a draw call
constexpr int64_t longest_stride = 30;  // of frames: playback skips some, and a seek more

}  // namespace

CameraPath::CameraPath(int64_t frames, const std::function<std::optional<Pose>(int64_t)>& pose_of)
    : next_frame_(frames) {
  const int64_t count = std::min(frames, most_stops);
  for (int64_t i = 0; i < count; ++i) {
    try {
      add(pose_of(i * (frames - 1) / std::max<int64_t>(count - 1, 1)));
    } catch (const Error&) {
      add(std::nullopt);  // it is reported when its frame is read
    }
  }
}

void CameraPath::extend(int64_t frame, const std::optional<Pose>& pose) {
  if (frame < next_frame_) return;
  if (frame - std::exchange(next_frame_, frame + 1) > longest_stride) is_in_gap_ = true;
  add(pose);
}

void CameraPath::add(const std::optional<Pose>& pose) {
  if (!pose) {
    is_in_gap_ = true;
    return;
  }
  Stop stop{*pose, std::exchange(is_in_gap_, false)};
  // Between two stops, the newest pose holds the place of the next.
  if (poses_ > 0 && (poses_ - 1) % poses_per_stop_ != 0) {
    stop.follows_gap = stop.follows_gap || stops_.back().follows_gap;
    stops_.pop_back();
  }
  stops_.push_back(stop);
  if (poses_++ == most_stops * poses_per_stop_) drop_every_other();
}

void CameraPath::drop_every_other() {
  for (size_t i = 2; i < stops_.size(); i += 2)
    stops_[i / 2] = {stops_[i].pose, stops_[i].follows_gap || stops_[i - 1].follows_gap};
  stops_.resize(stops_.size() / 2 + 1);
  poses_per_stop_ *= 2;
}

}  // namespace depthscope::render
