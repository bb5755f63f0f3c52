#include "app/commands/live_input.h"

#include <set>
#include <utility>

#include "core/error.h"
#include "engine/fallback_backend.h"
#include "engine/output_planes.h"

namespace depthscope {

LiveInput::LiveInput(const std::string& address, const SourceOptions& options)
    : source_(open_live(address, options, {.holds_back_pipe = true})),
      watcher_([this](const std::stop_token& done) { watch(done); }) {
  first_ = source_->next(stop_.get_token());
  if (first_) return;
  if (interruption_.has_come()) interruption_.pass_on();
  const std::string reason = source_->status().reason;
  fail("{}",
       reason.empty() ? address + ": ended before its first frame; check what sends it" : reason);
}

std::optional<Frame> LiveInput::next() {
  return first_ ? std::exchange(first_, std::nullopt) : source_->next(stop_.get_token());
}

// It polls, since a signal handler can wake nothing.
void LiveInput::watch(const std::stop_token& done) {
  constexpr std::chrono::milliseconds tick{20};
  constexpr int ticks_of_patience = 150;
  std::string reason;
  for (int ticks = 0; !done.stop_requested(); ++ticks) {
    const LiveStatus status = source_->status();
    const bool is_retrying = status.state == LiveStatus::State::retrying;
    if (interruption_.has_come() || (is_retrying && status.received == 0)) {
      stop_.request_stop();
      return;
    }
    if (std::exchange(reason, status.reason) != status.reason) ticks = 0;
    if (is_retrying && ticks == 0) warn(reason + "; trying again");
    if (status.state == LiveStatus::State::connecting && ticks == ticks_of_patience &&
        !reason.empty())
      warn(reason);
    std::this_thread::sleep_for(tick);
  }
}

std::shared_ptr<const Source> describe_live(const std::string& address,
                                            const SourceOptions& options) {
  constexpr int frames = 5;
  LiveInput input(address, options);
  for (int taken = 0; taken < frames && input.next(); ++taken) {
  }
  std::shared_ptr<const Source> description = input.source().description();
  for (const std::string& warning : description->info().warnings) warn(warning);
  return description;
}

void process_live(const std::string& address, const SourceOptions& options,
                  const ChainOptions& chain, ExportJob job) {
  if (job.sink.resume || job.warmup)
    throw UsageError("--resume and --warmup need a recording, and this source is live");
  if (holds_one_frame(job.sink) && job.end - job.first > 1)
    throw UsageError("a .ply file holds one frame; choose it with --frames 0:1");
  // Before connecting, so that no frame is dropped while a GPU starts up.
  Engine engine(chain.make_backend());
  LiveInput input(address, options);
  const std::shared_ptr<const Source> description = input.source().description();
  job.preset = chain.load(description->info());
  OutputPlanes planes(engine, job, description->info().shape);
  if (planes.warning()) warn(*planes.warning());
  const std::unique_ptr<Sink> sink = open_sink(sink_options_of(job), *description);

  std::set<std::string> warned;
  int64_t taken = 0, last_index = -1;
  for (; taken < job.end; ++taken) {
    const std::optional<Frame> frame = input.next();
    if (!frame) break;
    last_index = frame->index;
    const std::shared_ptr<const Source> latest = input.source().description();
    std::vector<std::string> warnings = latest->info().warnings;
    if (frame->find("color") && !description->info().shape.find("color") && job.planes.empty())
      warnings.push_back(address +
                         ": colour began after the first frame, so it is not written; "
                         "name it with --color-topic to wait for it");
    for (const std::string& warning : warnings)
      if (warned.insert(warning).second) warn(warning);
    despite_gpu_failure([&] {
      engine.stage_next(*frame);
      require_runnable(job.preset, *engine.plan());  // the frame's shape may be new
      engine.backend().run(*frame);
      if (taken >= job.first && taken % job.every == 0) sink->write(planes.read(*frame));
    });
  }
  for (const std::string& warning : sink->close()) warn(warning);
  if (const int64_t dropped = last_index + 1 - taken; dropped > 0)
    warn(fmt::format("{}: {} of {} frames came faster than they were processed, and were dropped",
                     address, dropped, last_index + 1));
  const LiveStatus status = input.source().status();
  if (taken < job.end && status.state == LiveStatus::State::ended && !status.reason.empty())
    fail("{}", status.reason);
}

}  // namespace depthscope
