#include "depthscope/viewer.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>

#include "app/viewer/viewer.h"
#include "engine/arrivals.h"
#include "io/live/feed.h"
#include "io/poses/attach.h"
#include "library/convert.h"

namespace depthscope::api {
namespace {

live::Arrival arrival_of(const Frame& given) {
  depthscope::Frame frame;
  library::from_api(given, frame);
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
  depthscope::Recording& recording = arrival.recording;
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

struct Viewer::State {
  ViewerOptions options;
  std::mutex mutex;
  // The window may open the source anew while the old one is still there.
  std::vector<live::Inbox*> inboxes;
  std::optional<live::Arrival> newest;
  std::stop_source closed;

  void feed(live::Inbox& inbox, const std::stop_token& stop) {
    std::unique_lock lock(mutex);
    if (newest) inbox.deliver(*newest);
    inboxes.push_back(&inbox);
    std::condition_variable_any().wait(lock, stop, [] { return false; });
    std::erase(inboxes, &inbox);
  }
};

Viewer::Viewer(const ViewerOptions& options) : state_(std::make_unique<State>()) {
  state_->options = options;
}

Viewer::~Viewer() = default;

bool Viewer::push(const Frame& frame) {
  live::Arrival arrival = arrival_of(frame);
  const std::scoped_lock lock(state_->mutex);
  for (live::Inbox* inbox : state_->inboxes) inbox->deliver(arrival);
  state_->newest = std::move(arrival);
  return !state_->closed.stop_requested();
}

void Viewer::run() try {
  viewer::ViewerOptions options{.addresses = {"program:"},
                                .preset = state_->options.preset,
                                .backend = library::from_api(state_->options.backend),
                                .close = state_->closed.get_token()};
  options.source.program_feed = std::bind_front(&State::feed, state_.get());
  viewer::run_viewer(options);
  close();
} catch (...) {
  close();
  throw;
}

void Viewer::close() { state_->closed.request_stop(); }

}  // namespace depthscope::api
