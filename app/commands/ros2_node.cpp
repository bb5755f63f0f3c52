#include "app/commands/ros2_node.h"

#include <cstdio>
#include <utility>

#include "app/commands/live_input.h"
#include "engine/output_planes.h"
#include "io/dds/address.h"
#include "io/dds/publisher.h"
#include "io/support/file_watch.h"

namespace depthscope {
namespace {

// Takes an engine's moments to ROS 2, with the preset that its file last held. One that cannot be
// read or run is warned of, and the one before goes on.
class NodeChain {
 public:
  NodeChain(Engine& engine, const Rig& rig, const ChainOptions& chain, ExportJob job)
      : engine_(engine), rig_(rig), chain_(chain), job_(std::move(job)) {
    if (std::error_code ignored; std::filesystem::is_regular_file(chain.preset, ignored))
      watch_.emplace(std::filesystem::absolute(chain.preset), [] {});
    use(chain.load(rig.first().info()));
    publisher_ = dds::open_publisher(job_.sink.path, rig);
  }

  // Runs what `push` gives the engine. The frames last until the next call.
  std::span<const OutputFrame> run(int64_t index, const std::function<void()>& push) {
    const auto attempt = [&] {
      push();
      const std::span<const OutputFrame> frames = planes_->read(engine_.deliver(), index);
      publisher_->advertise(frames);
      return frames;
    };
    if (!watch_ || !watch_->was_written()) return attempt();
    const Preset before = job_.preset;
    try {
      // Some editors empty the file before they write it.
      if (std::error_code ignored; std::filesystem::file_size(chain_.preset, ignored) == 0)
        fail("{}: is empty", chain_.preset);
      use(chain_.load(rig_.first().info()));
      const std::span<const OutputFrame> frames = attempt();
      fmt::print(stderr, "depthscope: {}: reloaded\n", chain_.preset);
      return frames;
    } catch (const Error& error) {
      warn(fmt::format("the preset stays as it was: {}", error.what()));
    }
    use(before);
    return attempt();
  }

  void publish(std::span<const OutputFrame> frames) { publisher_->write_together(frames); }
  void close() { std::ranges::for_each(publisher_->close(), warn); }

 private:
  void use(Preset preset) {
    job_.preset = std::move(preset);
    planes_.emplace(engine_, job_, rig_);
  }

  Engine& engine_;
  const Rig& rig_;
  const ChainOptions& chain_;
  ExportJob job_;
  std::optional<FileWatch> watch_;
  std::optional<OutputPlanes> planes_;
  std::unique_ptr<dds::Publisher> publisher_;
};

void relay_live(const std::vector<std::string>& sources, const SourceOptions& options,
                const ChainOptions& chain, const ExportJob& job) {
  if (job.warmup) throw UsageError("--warmup needs a recording, and this source is live");
  const std::vector<std::string> cameras = live_cameras(sources, options);
  Engine engine(chain.backend_maker(), cameras.size());
  LiveInput input(cameras, options, OnDamage::skip);
  const Rig rig = input.rig();
  NodeChain node(engine, rig, chain, job);
  int64_t taken = 0;
  for (; taken < job.end; ++taken) {
    const std::optional<Moment> moment = input.next();
    if (!moment) break;
    const auto frames = node.run(moment->index, [&] { engine.push(*moment); });
    if (taken >= job.first && taken % job.every == 0) node.publish(frames);
    input.report_warnings();
  }
  node.close();
  input.report_losses();
  if (taken < job.end) input.check_ending();
}

// As in the window, a gap is sat through for a second at most.
std::chrono::nanoseconds time_between(const Source& source, int64_t frame, int64_t next) {
  const auto period = static_cast<int64_t>(1e9 / source.info().fps);
  int64_t total = 0;
  for (; frame < next; ++frame) {
    const int64_t step = source.stamp_ns(frame + 1) - source.stamp_ns(frame);
    total += step < 0 ? period : std::min(step, std::max<int64_t>(period, 1'000'000'000));
  }
  return std::chrono::nanoseconds(total);
}

void play_recording(const Rig& rig, const ChainOptions& chain, const ExportJob& job) {
  using namespace std::chrono_literals;
  using Clock = std::chrono::steady_clock;
  constexpr auto time_to_be_found = 1000ms, longest_lag = 200ms, tick = 20ms;
  Engine engine(chain.backend_maker(), rig.cameras().size());
  NodeChain node(engine, rig, chain, job);
  const Interruption interruption;
  std::stop_source stop;
  const auto look_for_stop = [&](int64_t) {
    if (interruption.has_come()) stop.request_stop();
  };
  ExactPlayhead playhead(
      rig, {job.end, job.warmup, look_for_stop, stop.get_token(), on_damage(job.skips_damaged)});
  Clock::time_point due;
  std::optional<int64_t> last;
  for (int64_t index = job.first; index < job.end && !interruption.has_come(); ++index) {
    if (index % job.every != 0) continue;
    const auto frames = node.run(index, [&] { engine.push(playhead.at(index)); });
    due = last ? std::max(due + time_between(rig.first(), *last, index), Clock::now() - longest_lag)
               : Clock::now() + time_to_be_found;
    last = index;
    while (Clock::now() < due && !interruption.has_come())
      std::this_thread::sleep_until(std::min(due, Clock::now() + tick));
    node.publish(frames);
  }
  node.close();
}

}  // namespace

void run_ros2_node(const std::vector<std::string>& sources, const SourceOptions& options,
                   const ChainOptions& chain, const FrameRange& frames, ExportJob job) {
  const SinkOptions& sink = job.sink;
  if (sink.resume || sink.depth_scale || sink.format != "png")
    throw UsageError("--resume, --format and --out-depth-scale are for files, and not for ros2:");
  in_file(sink.path.native(), [&] { dds::parse_output_address(sink.path.native()); });
  job.first = frames.first;
  if (are_live(sources)) {
    job.end = frames.end.value_or(job.end);
    return relay_live(sources, options, chain, job);
  }
  const Rig rig = open_rig_and_warn(sources, options);
  job.end = frames.end_in(rig.first().info());
  play_recording(rig, chain, job);
}

}  // namespace depthscope
