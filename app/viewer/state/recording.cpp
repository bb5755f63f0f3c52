#include "app/viewer/state/recording.h"

#include <utility>

#include "core/error.h"
#include "io/support/lines.h"

namespace depthscope::viewer {

void Recording::require_stopped(std::string_view action) const {
  if (is_on()) fail("Stop the recording before {}", action);
}

void Recording::set_filtered(bool is_filtered) {
  if (is_filtered != is_filtered_) require_stopped("changing what is recorded");
  is_filtered_ = is_filtered;
}

void Recording::stop(uint64_t preset_revision, Notices& notices) {
  if (!is_on()) return;
  const Take take = *std::exchange(take_, std::nullopt);
  const RecordingStatus total = take.finish();
  notices.tell(
      fmt::format("Recorded {} to {}", counted(total.written, "frame"), take.file.string()));
  if (total.lost > 0)
    notices.tell(
        fmt::format("The recording lacks {}: {}", counted(total.lost, "frame"), total.problem),
        true);
  if (take.revision.value_or(preset_revision) != preset_revision)
    notices.tell("The preset was edited while recording; the file holds the one that it began with",
                 true);
}

RecordingStatus Recording::status() const { return is_on() ? take_->status() : RecordingStatus{}; }

std::span<const std::string> Recording::planes() const {
  return is_on() ? take_->planes : std::span<const std::string>();
}

}  // namespace depthscope::viewer
