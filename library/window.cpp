#include "library/window.h"

#include <algorithm>
#include <condition_variable>

#include "app/viewer/viewer.h"
#include "engine/arrivals.h"
#include "io/poses/attach.h"

namespace depthscope::library {
namespace {

live::Arrival arrival_of(Frame& frame) {
  std::ranges::for_each(frame.streams, copy_to_host);
  const Pose depth_to_rig = frame.depth().camera.to_rig;
  const auto track = [&](const RawImage& image) {
    Track made = live::track_of({image.pixels, image.owner});
    made.camera = image.camera;
    made.camera->to_rig =
        image.camera.to_rig == depth_to_rig ? Pose{} : depth_to_rig.inverse() * image.camera.to_rig;
    return made;
  };
  live::Arrival arrival{
      {.format = "program", .depth = track(frame.depth())}, frame.stamp_ns(), frame.bytes()};
  Recording& recording = arrival.recording;
  for (const StreamImage& image : std::span(frame.streams).subspan(1))
    recording.others[image.name] = track(image);
  if (depth_to_rig != Pose{}) recording.pose = depth_to_rig;
  if (frame.pose) live::set_pose(recording, *frame.pose * depth_to_rig, "the program");
  if (frame.tracks_pose) ChosenPoses("track").give_to(recording);
  recording.rules.scale = frame.depth().pixels.format.metres_per_unit;
  recording.rules.invalid = frame.depth().pixels.format.invalid;
  recording.unit_origin = recording.intrinsics_origin = "the program";
  return arrival;
}

}  // namespace

bool Window::push(Frame frame) {
  live::Arrival arrival = arrival_of(frame);
  const std::scoped_lock lock(mutex_);
  for (live::Inbox* inbox : inboxes_) inbox->deliver(arrival);
  newest_ = std::move(arrival);
  return !closed_.stop_requested();
}

void Window::run(const Options& options) try {
  viewer::ViewerOptions all{.addresses = options.addresses,
                            .source = options.source,
                            .preset = options.preset,
                            .settings = options.settings,
                            .backend = options.backend,
                            .close = closed_.get_token()};
  if (all.addresses.empty()) {
    all.addresses = {"program:"};
    all.source.program_feed = std::bind_front(&Window::feed, this);
  }
  viewer::run_viewer(all);
  close();
} catch (...) {
  close();
  throw;
}

void Window::feed(live::Inbox& inbox, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  if (newest_) inbox.deliver(*newest_);
  inboxes_.push_back(&inbox);
  std::condition_variable_any().wait(lock, stop, [] { return false; });
  std::erase(inboxes_, &inbox);
}

}  // namespace depthscope::library
