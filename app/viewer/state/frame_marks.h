#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace depthscope::viewer {

// Something to be said of one of the rig's frames, which makes it a suspect.
struct FrameMark {
  int64_t frame = 0;
  std::string kind;  // those of one kind on frames that follow each other are one run
  std::string text;
  bool is_error = false;  // else it is a warning
};

// The ticks on the timeline, whoever found them.
class FrameMarks {
 public:
  // Replaces all that this finder gave before.
  void set(const std::string& finder, std::vector<FrameMark> marks);

  // Errors first.
  [[nodiscard]] std::vector<const FrameMark*> at(int64_t frame) const;
  // The first marked frame from this one on.
  [[nodiscard]] std::optional<int64_t> first_from(int64_t frame) const;
  // The nearest frames, either side of this one, at which a run starts.
  [[nodiscard]] std::optional<int64_t> run_after(int64_t frame) const;
  [[nodiscard]] std::optional<int64_t> run_before(int64_t frame) const;
  [[nodiscard]] size_t marked_frames() const { return frames_.size(); }

 private:
  std::map<std::string, std::vector<FrameMark>> by_finder_;  // each in order of frame
  std::vector<int64_t> frames_, run_starts_;
};

}  // namespace depthscope::viewer
