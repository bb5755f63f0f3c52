#include "app/viewer/state/opened.h"

#include <malloc.h>

#include <algorithm>
#include <utility>

#include "io/dds/address.h"
#include "io/support/bytes.h"

namespace depthscope::viewer {
namespace {

void add_once(std::vector<std::string>& names, const std::string& name) {
  const auto place = std::ranges::lower_bound(names, name);
  if (place == names.end() || *place != name) names.insert(place, name);
}

}  // namespace

Opened::Opened(interop::ScreenPath& path, const Recording& recording, std::function<void()> wake)
    : path_(path), recording_(recording), wake_(std::move(wake)) {}

bool Opened::show(std::shared_ptr<Stream> stream) {
  require_replaceable();
  const bool is_corrected = stream_ && stream_->addresses() == stream->addresses() &&
                            stream_->camera_count() == stream->camera_count() &&
                            status_.transport.end <= stream->frames();
  player_ = std::make_unique<Player>(stream, path_, wake_);
  stream_ = std::move(stream);
  // Each thread that has ended leaves its free memory in an arena that the next may never use.
  malloc_trim(0);
  snapshots_.assign(stream_->camera_count(), nullptr);
  checkup_.reset();
  if (!stream_->is_live()) checkup_.emplace(stream_, wake_);
  overview_ = {};
  marks_ = {};
  placing_ = {};
  ordered_ = {};
  if (is_corrected) {
    player_->steer(status_.transport);
    player_->seek(status_.position);
  } else {
    are_warnings_dismissed_ = false;
    ros2_address_.clear();
  }
  status_ = player_->status();
  return is_corrected;
}

void Opened::steer(const std::function<void(Transport&)>& change) {
  Transport transport = player_->status().transport;
  change(transport);
  player_->steer(transport);
  status_ = player_->status();
}

void Opened::seek(int64_t frame) {
  player_->seek(frame);
  status_ = player_->status();
}

void Opened::mark_losses() {
  marked_losses_ = status_.lost;
  if (!marked_losses_) return;
  std::vector<FrameMark> marks;
  for (const int64_t frame : *marked_losses_) marks.push_back({frame, "lost", "tracking is lost"});
  marks_.set("tracking", std::move(marks));
}

void Opened::publish_to(std::string address) {
  if (!address.empty()) in_file(address, [&] { dds::parse_output_address(address); });
  ros2_address_ = std::move(address);
}

void Opened::want_published(std::vector<std::string> planes) {
  for (const std::string& plane : planes) want(plane);
  asked_.published = std::move(planes);
}

void Opened::begin_frame() {
  status_ = player_->status();
  snapshots_ = player_->snapshots();
  if (status_.lost != marked_losses_) mark_losses();
  if (checkup_) {
    checkup_->give_way(status_.transport.is_playing || status_.is_busy);
    if (std::optional<Checkup::News> news = checkup_->take_news()) {
      overview_ = std::move(news->overview);
      marks_.set("check", std::move(news->marks));
    }
  }
  asked_ = {};
  want("depth");  // so that its history is kept, whatever is on screen
  for (const std::string& plane : recording_.planes()) want(plane);
}

void Opened::want(const std::string& plane, bool is_inspected) {
  if (plane.empty()) return;
  add_once(asked_.wanted, plane);
  if (is_inspected) add_once(asked_.inspected, plane);
}

HostPlane Opened::inspect(const std::string& plane, size_t camera) {
  want(plane, true);
  return snapshots_[camera] ? host_plane(*snapshots_[camera], plane) : HostPlane{};
}

bool Opened::end_frame(const Document& document, const Selection& selection) {
  asked_.revision = document.revision();
  asked_.ros2_address = ros2_address_;
  for (size_t i = 0; i < stream_->camera_count(); ++i)
    asked_.is_resting.push_back(!selection.is_in_use(i));
  if (!status_.transport.is_playing) asked_.inspected.clear();
  if (asked_.revision == ordered_.revision && asked_.wanted == ordered_.wanted &&
      asked_.wants_motion == ordered_.wants_motion && asked_.inspected == ordered_.inspected &&
      asked_.is_resting == ordered_.is_resting && asked_.published == ordered_.published &&
      asked_.ros2_address == ordered_.ros2_address)
    return false;
  ordered_ = asked_;
  asked_.preset = document.preset();
  player_->order(std::exchange(asked_, {}));
  return true;
}

std::optional<float> Opened::settling(const Selection& selection) const {
  std::optional<float> least;
  for (size_t i = 0; i < snapshots_.size(); ++i)
    if (snapshots_[i] && !snapshots_[i]->is_exact && !status_.sits_out[i] && selection.is_in_use(i))
      least = std::min(least.value_or(1), player_->replay_progress(i));
  return least;
}

std::span<const interop::Delivery* const> Opened::acquire(render::Submission& submission) {
  return player_->handoff().acquire(submission);
}

void Opened::release(render::Submission& submission) { player_->handoff().release(submission); }

Recording::Take Opened::record_raw(const SinkOptions& sink) {
  LiveRig& live = stream_->live();
  live.start_recording(sink);
  return {sink.path, [&live] { return live.recording(); },
          [&live] { return live.stop_recording(); }};
}

Recording::Take Opened::record_filtered(size_t camera, SinkOptions sink, const Document& document,
                                        const std::vector<std::string>& planes) {
  sink.preset = document.preset();
  player_->start_recording(camera, sink, planes);
  return {sink.path, [this] { return player_->recording(); },
          [this] { return player_->stop_recording(); }, planes, document.revision()};
}

}  // namespace depthscope::viewer
