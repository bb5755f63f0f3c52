#pragma once

#include <span>

#include "app/viewer/state/notices.h"
#include "io/live.h"

namespace depthscope::viewer {

// What is being recorded of a live source.
class Recording {
 public:
  // A file that is being written.
  struct Take {
    std::filesystem::path file;
    std::function<RecordingStatus()> status, finish;
    std::vector<std::string> planes;   // that the chain must give for it
    std::optional<uint64_t> revision;  // of the preset, if the file holds that
  };

  // Throws Error while one is under way. Whatever would change what goes into the file calls it
  // first, with words such as "opening another source".
  void require_stopped(std::string_view action) const;

  // Whether the next one goes through the passes.
  [[nodiscard]] bool is_filtered() const { return is_filtered_; }
  void set_filtered(bool is_filtered);

  void start(Take take) { take_ = std::move(take); }
  // Says what the file holds and what it lacks. It has stopped even when this throws Error.
  void stop(uint64_t preset_revision, Notices& notices);

  [[nodiscard]] bool is_on() const { return take_.has_value(); }
  [[nodiscard]] RecordingStatus status() const;
  [[nodiscard]] std::span<const std::string> planes() const;

 private:
  bool is_filtered_ = false;
  std::optional<Take> take_;
};

}  // namespace depthscope::viewer
