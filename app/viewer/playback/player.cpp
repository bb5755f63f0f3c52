#include "app/viewer/playback/player.h"

#include <algorithm>
#include <utility>

#include "core/error.h"

namespace depthscope::viewer {
namespace {

using namespace std::chrono_literals;

// Further behind than this, playback slows down and stops trying to catch up.
constexpr auto longest_lag = 200ms;
// A longer gap in a recording is not sat through.
constexpr double longest_gap_s = 1;

}  // namespace

struct Player::Recorder {
  size_t camera;
  std::unique_ptr<Sink> sink;
  std::vector<OutputPlane> planes;
  std::optional<int64_t> last_index;

  // Returns how many frames the source dropped since the last.
  int64_t write(Lane& lane) {
    const Plan& plan = *lane.engine().plan();
    for (OutputPlane& plane : planes) {
      plane.pixels = lane.engine().read(plane.name);
      plane.camera = plan.planes[plan.find(plane.name)].camera;
      plane.stamp_ns = plane_stamp_ns(lane.frame(), plane.name, plane.pixels.kind);
    }
    const Frame& frame = lane.frame();
    sink->write({frame.index, frame.stamp_ns(), planes, {}, 0, frame.pose});
    return frame.index - std::exchange(last_index, frame.index).value_or(frame.index - 1) - 1;
  }
};

Player::Player(std::shared_ptr<Stream> stream, interop::ScreenPath& path,
               std::function<void()> wake)
    : stream_(std::move(stream)), wake_(std::move(wake)) {
  status_.transport.end = stream_->frames();
  status_.transport.is_playing = stream_->frames() != 1;
  status_.sits_out.resize(stream_->camera_count());
  for (size_t camera = 0; camera < stream_->camera_count(); ++camera)
    lanes_.push_back(std::make_unique<Lane>(*stream_, camera, path, [this] { nudge(); }));
  stream_->listen([this] {
    // A held picture needs no drawing, however many frames go by.
    if (status().transport.is_playing || !lanes_[0]->snapshot()) nudge();
  });
  thread_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
}

Player::~Player() { stream_->listen({}); }

void Player::nudge() {
  const std::scoped_lock lock(mutex_);
  is_asked_ = status_.is_busy = true;
  changed_.notify_one();
}

void Player::order(Orders orders) {
  {
    const std::scoped_lock lock(mutex_);
    orders_ = std::make_shared<const Orders>(std::move(orders));
  }
  nudge();
}

void Player::steer(Transport transport) {
  {
    const std::scoped_lock lock(mutex_);
    // Pausing would leave a gap in a filtered recording.
    transport.is_playing = transport.is_playing || recording_.is_on;
    const Transport before = std::exchange(status_.transport, transport);
    if (transport == before) return;
    const bool starts = transport.is_playing && !before.is_playing;
    if (starts && status_.position >= transport.end - 1) status_.position = transport.first;
    has_jumped_ = has_jumped_ || starts || transport.speed != before.speed;
  }
  nudge();
}

void Player::seek(int64_t frame) {
  if (stream_->is_live()) return;
  {
    const std::scoped_lock lock(mutex_);
    frame = std::clamp<int64_t>(frame, 0, stream_->frames() - 1);
    if (std::exchange(status_.position, frame) == frame) return;
    has_jumped_ = true;
  }
  nudge();
}

Player::Status Player::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

std::set<int64_t> Player::damaged_frames() const {
  const std::scoped_lock lock(mutex_);
  return damaged_;
}

Player::Clock::duration Player::time_on_show(int64_t frame) const {
  const Source& source = stream_->rig().first();
  const double period = 1 / source.info().fps;
  double seconds = period;
  if (frame + 1 < status_.transport.end)
    seconds = (source.stamp_ns(frame + 1) - source.stamp_ns(frame)) * 1e-9;
  seconds = seconds > 0 ? std::min(seconds, std::max(period, longest_gap_s)) : period;
  return std::chrono::duration_cast<Clock::duration>(
      std::chrono::duration<double>(seconds / status_.transport.speed));
}

void Player::advance() {
  Transport& transport = status_.transport;
  if (status_.position + 1 < transport.end) {
    status_.position = std::max(status_.position + 1, transport.first);
  } else if (transport.loops) {
    status_.position = transport.first;
  } else {
    transport.is_playing = false;
  }
  due_ = std::max(due_, Clock::now() - longest_lag) + time_on_show(status_.position);
}

void Player::show_recorded(size_t camera, Status& status, bool is_late) {
  const std::optional<int64_t> index = stream_->rig().frame_of(camera, status.position);
  status.sits_out[camera] = !index;
  if (!index) return;
  Lane& lane = *lanes_[camera];
  lane.go_to(*index);
  if (is_late && lane.handoff().has_news()) return lane.run_unseen();
  lane.deliver(!status.transport.is_playing);
}

void Player::show_live(size_t camera, Status& status, const std::optional<Moment>& moment) {
  Lane& lane = *lanes_[camera];
  const bool is_playing = status.transport.is_playing;
  if (moment) status.sits_out[camera] = !moment->frames[camera];
  const bool is_new = lane.follow(moment ? moment->frames[camera] : std::nullopt);
  if (lane.is_stale() || !is_playing) lane.deliver(!is_playing);
  const std::scoped_lock recorder_lock(recorder_mutex_);
  if (!is_new || !recorder_ || recorder_->camera != camera) return;
  const auto is_wanted = [&](const OutputPlane& plane) {
    return std::ranges::count(lane.engine().request().wanted, plane.name) > 0;
  };
  // The orders that ask for its planes may still be on their way.
  if (!std::ranges::all_of(recorder_->planes, is_wanted)) return;
  RecordingStatus progress = recording();
  try {
    progress.lost += recorder_->write(lane);
    ++progress.written;
    if (progress.lost > 0 && progress.problem.empty())
      progress.problem = "frames arrived faster than they were filtered; record raw to keep all";
  } catch (const Error& error) {
    ++progress.lost;
    progress.problem = error.what();
  }
  const std::scoped_lock lock(mutex_);
  recording_ = std::move(progress);
}

void Player::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  Status now;
  bool has_shown = false;
  while (true) {
    const auto is_timed = [&] {
      return orders_ && status_.transport.is_playing && !stream_->is_live();
    };
    const auto is_asked = [&] { return is_asked_ && orders_; };
    if (is_timed()) {
      changed_.wait_until(lock, stop, due_, is_asked);
    } else {
      changed_.wait(lock, stop, is_asked);
    }
    if (stop.stop_requested()) return;
    const bool has_jumped = std::exchange(has_jumped_, false);
    if (is_timed() && !has_jumped && Clock::now() >= due_) advance();
    const bool is_late = is_timed() && !has_jumped && Clock::now() >= due_;
    is_asked_ = false;
    const std::shared_ptr<const Orders> orders = orders_;
    now = status_;
    lock.unlock();

    now.problem.clear();
    std::optional<Moment> moment;
    try {
      if (stream_->is_live() && (now.transport.is_playing || !has_shown)) moment = stream_->poll();
      has_shown = has_shown || moment;
    } catch (const std::exception& error) {
      now.problem = message_of(error);
    }
    for (size_t camera = 0; camera < lanes_.size(); ++camera) {
      if (orders->is_resting[camera]) continue;
      try {
        lanes_[camera]->obey(orders);
        stream_->is_live() ? show_live(camera, now, moment) : show_recorded(camera, now, is_late);
      } catch (const MovedToCpu&) {
        nudge();
      } catch (const std::exception& error) {
        now.problem = message_of(error);
      }
      const std::string_view fault = lanes_[camera]->engine().backend().gpu_fault();
      if (!fault.empty()) now.gpu_fault = fault;
    }

    lock.lock();
    if (!stream_->is_live()) {
      if (has_jumped) due_ = Clock::now() + time_on_show(now.position);
      damaged_.erase(now.position);
      if (!now.problem.empty()) damaged_.insert(now.position);
    }
    status_.problem = now.problem;
    status_.gpu_fault = now.gpu_fault;
    status_.sits_out = now.sits_out;
    status_.is_busy = is_asked_;

    wake_();
  }
}

void Player::start_recording(size_t camera, const SinkOptions& options,
                             std::vector<std::string> planes) {
  auto recorder = std::make_unique<Recorder>(camera, open_sink(options, *stream_->source(camera)));
  for (std::string& name : planes) recorder->planes.push_back({std::move(name)});
  const std::scoped_lock lock(recorder_mutex_, mutex_);
  recorder_ = std::move(recorder);
  recording_ = {.is_on = true};
  status_.transport.is_playing = true;
}

RecordingStatus Player::stop_recording() {
  std::unique_ptr<Recorder> recorder;
  {
    const std::scoped_lock lock(recorder_mutex_, mutex_);
    recorder = std::move(recorder_);
    recording_.is_on = false;
  }
  if (recorder) recorder->sink->close();
  return recording();
}

RecordingStatus Player::recording() const {
  const std::scoped_lock lock(mutex_);
  return recording_;
}

}  // namespace depthscope::viewer
