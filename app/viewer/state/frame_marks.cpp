#include "app/viewer/state/frame_marks.h"

#include <algorithm>

namespace depthscope::viewer {

void FrameMarks::set(const std::string& finder, std::vector<FrameMark> marks) {
  if (!std::ranges::is_sorted(marks, {}, &FrameMark::frame))
    std::ranges::stable_sort(marks, {}, &FrameMark::frame);
  by_finder_[finder] = std::move(marks);
  frames_.clear();
  run_starts_.clear();
  for (const auto& [name, own] : by_finder_) {
    std::map<std::string_view, int64_t> last_of_kind;
    for (const FrameMark& mark : own) {
      const auto [last, is_first] = last_of_kind.try_emplace(mark.kind, mark.frame);
      if (is_first || mark.frame > last->second + 1) run_starts_.push_back(mark.frame);
      last->second = mark.frame;
      frames_.push_back(mark.frame);
    }
  }
  for (std::vector<int64_t>* list : {&frames_, &run_starts_}) {
    std::ranges::sort(*list);
    list->erase(std::unique(list->begin(), list->end()), list->end());
  }
}

std::vector<const FrameMark*> FrameMarks::at(int64_t frame) const {
  std::vector<const FrameMark*> found;
  for (const auto& [name, own] : by_finder_)
    for (const FrameMark& mark : std::ranges::equal_range(own, frame, {}, &FrameMark::frame))
      found.push_back(&mark);
  std::ranges::stable_partition(found, &FrameMark::is_error);
  return found;
}

std::optional<int64_t> FrameMarks::first_from(int64_t frame) const {
  const auto found = std::ranges::lower_bound(frames_, frame);
  return found == frames_.end() ? std::nullopt : std::optional(*found);
}

std::optional<int64_t> FrameMarks::run_after(int64_t frame) const {
  const auto found = std::ranges::upper_bound(run_starts_, frame);
  return found == run_starts_.end() ? std::nullopt : std::optional(*found);
}

std::optional<int64_t> FrameMarks::run_before(int64_t frame) const {
  const auto found = std::ranges::lower_bound(run_starts_, frame);
  return found == run_starts_.begin() ? std::nullopt : std::optional(*(found - 1));
}

}  // namespace depthscope::viewer
