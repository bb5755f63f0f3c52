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
// How often a pass that lags is looked in on.
constexpr auto lag_period = 10ms;
constexpr size_t checkpoint_bytes = size_t{64} << 20;

}  // namespace

struct Player::Recorder {
  size_t camera;
  std::unique_ptr<Sink> sink;
  std::vector<OutputPlane> planes;
  std::optional<int64_t> last_index;

  // Returns how many frames the source dropped since the last.
  int64_t write(Engine& engine, const CameraResult& frame) {
    std::vector<OutputPlane> present;
    for (const OutputPlane& plane : planes) {
      // The rest of a frame that came without colour is kept.
      if (frame.plan->find(plane.name) == no_plane && !frame.plan->shape.find("color")) continue;
      const DeliveredPlane delivered = engine.deliver_plane(plane.name, camera, Place::host);
      present.push_back(
          {plane.name, delivered.pixels.view(), delivered.camera, delivered.stamp_ns});
    }
    sink->write({frame.index, frame.stamp_ns, present, {}, 0, frame.pose});
    return frame.index - std::exchange(last_index, frame.index).value_or(frame.index - 1) - 1;
  }
};

Player::Player(std::shared_ptr<Stream> stream, interop::ScreenPath& path,
               std::function<void()> wake)
    : stream_(std::move(stream)),
      wake_(std::move(wake)),
      snapshots_(stream_->camera_count()),
      handoff_(path.make_handoff(stream_->camera_count())),
      engine_(path.make_backend, stream_->camera_count()) {
  status_.transport.end = stream_->frames();
  status_.transport.is_playing = stream_->frames() != 1;
  status_.sits_out.resize(stream_->camera_count());
  engine_.measure_stages(true);
  if (!stream_->is_live())
    playhead_.emplace(stream_->rig(),
                      Seeker::Options{path.make_backend, [this] { nudge(); }, checkpoint_bytes});
  stream_->listen([this] {
    // A held picture needs no drawing, however many frames go by.
    if (status().transport.is_playing || !has_live_moment_) nudge();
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

std::vector<std::shared_ptr<const Snapshot>> Player::snapshots() const {
  const std::scoped_lock lock(mutex_);
  return snapshots_;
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

bool Player::obey(const std::shared_ptr<const Orders>& orders) {
  if (orders == obeyed_) return false;
  if (!obeyed_ || orders->revision != obeyed_->revision || orders->wanted != obeyed_->wanted ||
      orders->wants_motion != obeyed_->wants_motion)
    engine_.configure(orders->preset,
                      {.wanted = orders->wanted, .wants_motion = orders->wants_motion});
  for (size_t camera = 0; camera < engine_.camera_count(); ++camera)
    engine_.rest(camera, orders->is_resting[camera]);
  obeyed_ = orders;
  if (orders->ros2_address.empty()) broadcast_ = {};  // at once, though no frame may come
  return true;
}

void Player::show_recorded(Status& status, bool is_late) {
  const bool is_unseen = is_late && handoff_->has_news();  // so it runs for its history alone
  engine_.push(playhead_->at(status.position), is_unseen ? nullptr : handoff_.get());
  status.problem = playhead_->damage();
  if (engine_.is_lost() && !(status.lost && status.lost->contains(status.position))) {
    auto lost =
        std::make_shared<std::set<int64_t>>(status.lost ? *status.lost : std::set<int64_t>());
    lost->insert(status.position);
    status.lost = std::move(lost);
  }
  // A lone camera's damaged frame leaves the one before on show.
  if (!is_unseen && (status.problem.empty() || engine_.camera_count() > 1)) publish(status);
  broadcast_.send(engine_, *obeyed_, *stream_);
}

void Player::show_live(Status& status, bool has_new_orders) {
  const bool is_playing = status.transport.is_playing;
  if (const auto moment = is_playing || !has_live_moment_ ? stream_->poll() : std::nullopt) {
    has_live_moment_ = true;
    engine_.push(*moment, handoff_.get());
    publish(status);
    record_filtered();
    broadcast_.send(engine_, *obeyed_, *stream_);
  } else if (has_live_moment_ &&
             (has_new_orders || !is_playing || engine_.lag() == Lag::has_news)) {
    engine_.push_again(handoff_.get());
    publish(status);
    // While it plays, the next frame will do, and no stamp is sent twice.
    if (!is_playing) broadcast_.send(engine_, *obeyed_, *stream_);
  }
}

void Player::publish(Status& status) {
  const Delivery& delivery =
      status.transport.is_playing ? engine_.deliver(obeyed_->inspected) : engine_.deliver();
  const std::scoped_lock lock(mutex_);
  for (size_t camera = 0; camera < delivery.size(); ++camera) {
    if (!obeyed_->is_resting[camera]) status.sits_out[camera] = !delivery[camera];
    if (delivery[camera])
      snapshots_[camera] = std::make_shared<const Snapshot>(delivery[camera], obeyed_);
  }
}

void Player::record_filtered() {
  const std::scoped_lock recorder_lock(recorder_mutex_);
  if (!recorder_) return;
  const CameraResult& frame = engine_.finish()[recorder_->camera];
  const auto is_wanted = [&](const OutputPlane& plane) {
    return std::ranges::count(obeyed_->wanted, plane.name) > 0;
  };
  // The orders that ask for its planes may still be on their way, or the frame may have begun
  // before the recording.
  if (!frame || frame.lags || !std::ranges::all_of(recorder_->planes, is_wanted)) return;
  RecordingStatus progress = recording();
  try {
    progress.lost += recorder_->write(engine_, frame);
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
  bool awaits_pass = false;
  while (true) {
    const auto is_timed = [&] {
      return orders_ && status_.transport.is_playing && !stream_->is_live();
    };
    const auto is_asked = [&] { return is_asked_ && orders_; };
    if (is_timed()) {
      changed_.wait_until(lock, stop, due_, is_asked);
    } else if (awaits_pass) {
      while (engine_.lag() == Lag::behind && !stop.stop_requested())
        if (changed_.wait_for(lock, stop, lag_period, is_asked)) break;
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
    // What leaves the window is never of an older frame.
    engine_.set_pace({.may_lag = !recording_.is_on && orders->ros2_address.empty(), .stop = stop});
    lock.unlock();

    now.problem.clear();
    try {
      const bool has_new_orders = obey(orders);
      stream_->is_live() ? show_live(now, has_new_orders) : show_recorded(now, is_late);
    } catch (const std::exception& error) {
      now.problem = message_of(error);
    }
    awaits_pass = now.problem.empty() && engine_.lag() != Lag::none;

    lock.lock();
    if (!stream_->is_live() && has_jumped) due_ = Clock::now() + time_on_show(now.position);
    status_.problem = now.problem;
    status_.gpu_fault = engine_.gpu_fault();
    status_.sits_out = now.sits_out;
    status_.lost = now.lost;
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
  if (recorder) std::ranges::for_each(recorder->sink->close(), warn);
  return recording();
}

RecordingStatus Player::recording() const {
  const std::scoped_lock lock(mutex_);
  return recording_;
}

}  // namespace depthscope::viewer
