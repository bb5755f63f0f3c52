#include "app/viewer/state/checkup.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <utility>

#include "core/error.h"
#include "core/parallel.h"
#include "engine/findings.h"

namespace depthscope::viewer {
namespace {

constexpr int64_t most_stretches = 1024;
constexpr int cores_to_spare = 6;

std::vector<Stretch> stretches_of(const Rig& rig, size_t camera, const RecordingFigures& figures) {
  std::vector<Stretch> all(std::min(rig.frames(), most_stretches));
  for (int64_t frame = 0; frame < rig.frames(); ++frame) {
    const std::optional<int64_t> own = rig.frame_of(camera, frame);
    if (!own || *own >= figures.end() || figures.at(*own).is_damaged) continue;
    const FrameFigures& one = figures.at(*own);
    Stretch& stretch = all[frame * all.size() / rig.frames()];
    stretch.least_fill_rate = std::min(stretch.least_fill_rate.value_or(1), one.fill_rate);
    stretch.most_change = std::max(stretch.most_change, one.is_repeat ? 0.0F : one.change);
  }
  return all;
}

Checkup::News news_of(const Rig& rig, const std::deque<FrameScan>& scans, float progress) {
  Checkup::News news{{.progress = progress}};
  for (size_t camera = 0; camera < scans.size(); ++camera) {
    const RigCamera& own = rig.cameras()[camera];
    news.overview.cameras.push_back(stretches_of(rig, camera, scans[camera].figures()));
    const std::vector<Finding> findings = find_suspects(*own.source, scans[camera].figures());
    const std::vector<int64_t> frames = rig_frames_of(rig, camera, findings);
    const std::string whose = scans.size() > 1 ? own.name + ": " : "";
    for (size_t i = 0; i < findings.size(); ++i) {
      const Finding& finding = findings[i];
      const bool is_damaged = finding.kind == "damaged";
      news.marks.push_back({frames[i], whose + finding.kind,
                            whose + (is_damaged ? finding.file + ": " : "") + finding.detail,
                            is_damaged});
    }
  }
  std::ranges::stable_sort(news.marks, {}, &FrameMark::frame);
  return news;
}

}  // namespace

Checkup::Checkup(std::shared_ptr<const Stream> recorded, std::function<void()> wake)
    : stream_(std::move(recorded)),
      wake_(std::move(wake)),
      thread_([this](const std::stop_token& stop) {
        try {
          work(stop);
        } catch (const std::exception& error) {
          announce({{.progress = 1, .problem = message_of(error)}});
        }
      }) {}

std::optional<Checkup::News> Checkup::take_news() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(news_, std::nullopt);
}

void Checkup::announce(News news) {
  {
    const std::scoped_lock lock(mutex_);
    news_ = std::move(news);
  }
  wake_();
}

void Checkup::work(const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  // Readers of its own, since sharing the player's would make their decoders seek to and fro.
  SourceOptions options = stream_->options();
  options.poses = "none";
  const Rig rig = open_rig(stream_->addresses(), options);
  if (rig.frames() != stream_->frames() || rig.cameras().size() != stream_->camera_count())
    fail("{}: has changed since it was opened; open it again", stream_->addresses()[0]);
  std::deque<FrameScan> scans;
  for (const RigCamera& camera : rig.cameras())
    scans.emplace_back(camera.source, 0, camera.source->info().frames, 0);

  std::mutex resting;
  std::unique_lock rest_lock(resting);
  std::condition_variable_any only_stop;
  Clock::time_point news_due = Clock::now();
  for (int64_t done = 1; done <= rig.frames(); ++done) {
    const Clock::time_point start = Clock::now();
    for (size_t camera = 0; camera < scans.size(); ++camera) {
      const int64_t end = done * rig.cameras()[camera].source->info().frames / rig.frames();
      while (scans[camera].figures().end() < end && !stop.stop_requested()) scans[camera].step();
    }
    if (stop.stop_requested()) return;
    const Clock::time_point now = Clock::now();
    if (now >= news_due || done == rig.frames()) {
      announce(news_of(rig, scans, static_cast<float>(done) / rig.frames()));
      // News takes longer as the figures grow.
      news_due = now + std::chrono::milliseconds(300) + 20 * (Clock::now() - now);
    }
    if (gives_way_ && thread_count() < cores_to_spare)
      only_stop.wait_for(rest_lock, stop, 4 * (now - start), [] { return false; });
  }
}

}  // namespace depthscope::viewer
