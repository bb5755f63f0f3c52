#pragma once

#include <deque>
#include <set>
#include <thread>

#include "app/commands/interruption.h"
#include "app/commands/options.h"
#include "engine/exact_playhead.h"
#include "engine/export.h"
#include "io/live.h"

namespace depthscope {

// Live cameras as a command uses them: a run of moments. A lone pipe's writer is made to wait,
// breaks are reported on standard error, and SIGINT or SIGTERM ends the stream.
class LiveInput {
 public:
  // Waits for a moment that has every camera, and starts with that. Throws Error when a
  // first attempt to connect fails. From ros2:, where anyone may publish, damage is always skipped.
  LiveInput(const std::vector<std::string>& addresses, const SourceOptions& options,
            OnDamage on_damage = OnDamage::fail);

  // Nothing at the end. Moment::index counts from the first moment, dropped ones included. A frame
  // has every stream that its camera began with.
  std::optional<Moment> next();
  // As the last moment showed it. Its sources have no frames.
  [[nodiscard]] Rig rig() const { return live_->described().value(); }
  // The same, before next() is first called. Raw frames do not announce their streams, so if the
  // first has no colour this looks a little way ahead, and lends it the first that comes.
  Rig rig_with_late_color();
  void warn_once(const std::string& warning);
  // Those of the cameras that have not been given yet.
  void report_warnings();
  // Warns of the frames that were dropped, or lacked a stream.
  void report_losses() const;
  // Throws Error when a camera ended with a failure.
  void check_ending() const;

 private:
  // Of one camera, since the first moment.
  struct Tally {
    int64_t taken = 0, first_index = 0, last_index = -1;
    std::vector<StreamImage> latest;         // of each stream that it began with
    std::map<std::string, int64_t> lacking;  // frames, by stream
  };

  std::optional<Moment> next_whole(const std::stop_token& stop);
  std::optional<Moment> opening_moment();
  void fill_in_streams(Frame& frame, size_t camera);
  void watch(const std::stop_token& done);

  Interruption interruption_;
  std::vector<std::string> addresses_;
  OnDamage on_damage_;
  std::unique_ptr<LiveRig> live_;
  std::stop_source stop_;
  std::deque<Moment> ahead_;  // taken from `live_`, and not yet given
  int64_t first_index_ = 0, skipped_ = 0, damaged_ = 0;
  std::vector<Tally> tallies_;
  std::set<std::string> warned_;
  std::jthread watcher_;  // last, since it uses the rest
};

// What the first few frames show, which is enough to measure their rate.
Rig describe_live(const std::vector<std::string>& addresses, const SourceOptions& options);

// `process` for live addresses. `job` lacks only its preset.
void process_live(const std::vector<std::string>& addresses, const SourceOptions& options,
                  const ChainOptions& chain, ExportJob job);

}  // namespace depthscope
