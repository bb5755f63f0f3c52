#include "app/commands/live_input.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "core/error.h"
#include "engine/output_planes.h"
#include "io/dds/address.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

bool has_failed_to_start(const LiveStatus& status) {
  return status.received == 0 &&
         (status.state == LiveStatus::State::retrying || status.state == LiveStatus::State::ended);
}

}  // namespace

LiveInput::LiveInput(const std::vector<std::string>& addresses, const SourceOptions& options,
                     OnDamage on_damage)
    : addresses_(addresses),
      on_damage_(std::ranges::any_of(addresses, dds::is_ros2_address) ? OnDamage::skip : on_damage),
      live_(open_live(addresses, options, {.wants_every_frame = true})),
      tallies_(addresses.size()),
      watcher_([this](const std::stop_token& done) { watch(done); }) {
  if (std::optional<Moment> first = opening_moment()) {
    if (addresses.size() > 1) first_index_ = first->index;
    ahead_.push_back(std::move(*first));
    return;
  }
  if (interruption_.has_come()) interruption_.pass_on();
  for (size_t camera = 0; camera < addresses.size(); ++camera) {
    const LiveStatus status = live_->status(camera);
    if (!has_failed_to_start(status)) continue;
    if (!status.reason.empty()) fail("{}", status.reason);
    fail("{}: ended before its first frame; check what sends it", addresses[camera]);
  }
  fail("{}: the cameras ended before they had a moment in common; check their clocks",
       addresses[0]);
}

std::optional<Moment> LiveInput::next_whole(const std::stop_token& stop) {
  while (true) {
    try {
      return live_->next(stop);
    } catch (const Error& error) {
      if (on_damage_ == OnDamage::fail) throw;
      if (on_damage_ == OnDamage::offer_skipping)
        fail("{}, or leave the frame out with --skip-damaged", error.what());
      // A stream of nothing else would fill the screen.
      constexpr int64_t always_told = 20, then_every = 300;
      ++damaged_;
      if (damaged_ <= always_told || damaged_ % then_every == 0)
        warn(fmt::format("a frame is left out{}: {}",
                         damaged_ < always_told ? "" : fmt::format(", making {}", damaged_),
                         error.what()));
      if (tallies_[0].taken > 0) ++skipped_;
    }
  }
}

// The first that has every camera. Should one stall, any will do once all have been seen.
std::optional<Moment> LiveInput::opening_moment() {
  constexpr int moments_of_patience = 30;
  for (int passed = 0;;) {
    std::optional<Moment> moment = next_whole(stop_.get_token());
    if (!moment) return moment;
    const bool is_whole =
        std::ranges::all_of(moment->frames, [](const auto& frame) { return frame.has_value(); });
    if (is_whole || (live_->described() && ++passed > moments_of_patience)) return moment;
  }
}

Rig LiveInput::rig_with_late_color() {
  constexpr size_t most_ahead = 30;
  Rig opening = rig();
  const SourceInfo& info = opening.first().info();
  if (addresses_.size() > 1 || info.format != "raw" || info.shape.find("color") != nullptr)
    return opening;
  std::stop_source patience;
  const std::jthread timer([&](const std::stop_token& done) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, done, std::chrono::seconds(1),
                                           [] { return false; });
    patience.request_stop();
  });
  while (ahead_.size() < most_ahead) {
    std::optional<Moment> moment = next_whole(patience.get_token());
    if (!moment) break;
    ahead_.push_back(std::move(*moment));
    if (const StreamImage* color = ahead_.back().frames[0]->find("color")) {
      auto& streams = ahead_.front().frames[0]->streams;
      streams.insert(streams.begin() + 1, *color);
      ++tallies_[0].lacking["color"];
      return rig();
    }
  }
  return opening;
}

// As a recording's frames take the nearest image, so that the passes and the output go on.
void LiveInput::fill_in_streams(Frame& frame, size_t camera) {
  Tally& tally = tallies_[camera];
  if (tally.taken == 0) tally.latest = frame.streams;
  for (StreamImage& latest : tally.latest) {
    if (const StreamImage* own = frame.find(latest.name)) {
      latest = *own;
    } else {
      ++tally.lacking[latest.name];
      frame.streams.push_back(latest);
    }
  }
  // In the usual order, which keeps the plan.
  std::ranges::stable_sort(frame.streams, {}, [&](const StreamImage& stream) {
    return std::ranges::find(tally.latest, stream.name, &StreamImage::name) - tally.latest.begin();
  });
}

std::optional<Moment> LiveInput::next() {
  std::optional<Moment> moment = ahead_.empty() ? next_whole(stop_.get_token()) : ahead_.front();
  if (!ahead_.empty()) ahead_.pop_front();
  if (!moment) return moment;
  moment->index -= first_index_;
  for (size_t camera = 0; camera < tallies_.size(); ++camera) {
    std::optional<Frame>& frame = moment->frames[camera];
    if (!frame) continue;
    fill_in_streams(*frame, camera);
    Tally& tally = tallies_[camera];
    if (tally.taken++ == 0 && (tallies_.size() > 1 || on_damage_ == OnDamage::skip))
      tally.first_index = frame->index;
    tally.last_index = frame->index;
  }
  return moment;
}

void LiveInput::warn_once(const std::string& warning) {
  if (warned_.insert(warning).second) warn(warning);
}

void LiveInput::report_warnings() {
  for (const std::string& warning : live_->warnings()) warn_once(warning);
}

void LiveInput::report_losses() const {
  for (size_t camera = 0; camera < tallies_.size(); ++camera) {
    const Tally& tally = tallies_[camera];
    const int64_t sent = tally.last_index + 1 - tally.first_index - skipped_;
    for (const auto& [stream, count] : tally.lacking)
      warn(fmt::format("{}: {} of {} came without {}, and took a neighbour's", addresses_[camera],
                       count, counted(tally.taken, "frame"),
                       stream == "color" ? "colour" : stream));
    if (sent > tally.taken)
      warn(fmt::format(
          "{}: {} of {} frames came faster than they were processed{}, and were dropped",
          addresses_[camera], sent - tally.taken, sent,
          tallies_.size() > 1 ? " or after their moment had gone" : ""));
  }
}

void LiveInput::check_ending() const {
  for (size_t camera = 0; camera < addresses_.size(); ++camera) {
    const LiveStatus status = live_->status(camera);
    if (status.state == LiveStatus::State::ended && !status.reason.empty())
      fail("{}", status.reason);
  }
}

// It polls, since a signal handler can wake nothing.
void LiveInput::watch(const std::stop_token& done) {
  constexpr std::chrono::milliseconds tick{20};
  constexpr int ticks_of_patience = 150;
  struct Seen {
    std::string reason;
    int64_t ticks = 0;
  };
  std::vector<Seen> seen(addresses_.size());
  for (; !done.stop_requested(); std::this_thread::sleep_for(tick)) {
    for (size_t camera = 0; camera < seen.size(); ++camera) {
      const LiveStatus status = live_->status(camera);
      if (interruption_.has_come() || has_failed_to_start(status)) {
        stop_.request_stop();
        return;
      }
      auto& [reason, ticks] = seen[camera];
      ticks = std::exchange(reason, status.reason) == status.reason ? ticks + 1 : 0;
      if (reason.empty()) continue;
      if (status.state == LiveStatus::State::retrying && ticks == 0)
        warn(reason + "; trying again");
      if (status.state == LiveStatus::State::connecting && ticks == ticks_of_patience) warn(reason);
    }
  }
}

Rig describe_live(const std::vector<std::string>& addresses, const SourceOptions& options) {
  constexpr int moments = 5;
  LiveInput input(addresses, options);
  for (int taken = 0; taken < moments && input.next(); ++taken) {
  }
  input.report_warnings();
  return input.rig();
}

void process_live(const std::vector<std::string>& addresses, const SourceOptions& options,
                  const ChainOptions& chain, ExportJob job) {
  if (job.sink.resume || job.warmup)
    throw UsageError("--resume and --warmup need a recording, and this source is live");
  if (holds_one_frame(job.sink) && job.end - job.first > 1)
    throw UsageError("a .ply file holds one frame; choose it with --frames 0:1");
  // Before connecting, so that no frame is dropped while a GPU starts up.
  Engine engine(chain.backend_maker(), addresses.size());
  LiveInput input(addresses, options, on_damage(job.skips_damaged));
  const Rig rig = input.rig_with_late_color();
  job.preset = chain.load(rig.first().info());
  OutputPlanes planes(engine, job, rig);
  for (const std::string& warning : planes.warnings()) input.warn_once(warning);
  const std::unique_ptr<Sink> sink = open_sink(planes.sink_options(), rig);

  int64_t taken = 0;
  for (; taken < job.end; ++taken) {
    const std::optional<Moment> moment = input.next();
    if (!moment) break;
    input.report_warnings();
    for (size_t camera = 0; camera < addresses.size(); ++camera) {
      const std::optional<Frame>& frame = moment->frames[camera];
      const SourceInfo& info = rig.cameras()[camera].source->info();
      if (frame && frame->find("color") && !info.shape.find("color") && job.planes.empty())
        input.warn_once(fmt::format(
            "{}: colour began after the first frame, so it is not written; {}", addresses[camera],
            info.format == "raw" ? "send it from the start"
                                 : "name it with --color-topic to wait for it"));
    }
    engine.push(*moment);
    if (taken >= job.first && taken % job.every == 0)
      sink->write_together(planes.read(engine.deliver(), moment->index));
  }
  for (const std::string& warning : sink->close()) warn(warning);
  input.report_losses();
  if (taken < job.end) input.check_ending();
}

}  // namespace depthscope
