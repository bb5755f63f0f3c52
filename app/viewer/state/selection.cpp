#include "app/viewer/state/selection.h"

#include <algorithm>
#include <utility>

#include "app/viewer/state/chain_edits.h"

namespace depthscope::viewer {

Selection::Selection(const Recording& recording, const Preset& preset) : recording_(recording) {
  const auto first = std::ranges::find(preset.passes, true, &PassEntry::enabled);
  if (first != preset.passes.end()) open_pass_ = first->id;
}

void Selection::meet_source(size_t camera_count, bool is_corrected) {
  marks_ = {};
  if (is_corrected && camera_count == is_on_.size()) return;
  camera_ = 0;
  is_on_.assign(camera_count, true);
}

void Selection::choose_camera(size_t camera) {
  if (camera == camera_) return;
  recording_.require_stopped("choosing another camera");
  camera_ = camera;
  marks_ = {.line = marks_.line};
}

void Selection::take_tool(Tool tool) {
  tool_ = tool;
  put_down_dropper();
}

void Selection::toggle_dropper(const Dropper& dropper) {
  dropper_ = dropper_ == dropper ? std::nullopt : std::optional(dropper);
}

void Selection::mark(const Spot& spot, bool starts) {
  if (!is_measuring()) return;
  if (tool_ == Tool::probe) {
    choose_camera(spot.lane);
    marks_.probe = spot;
    return;
  }
  auto& pair = tool_ == Tool::line ? marks_.line : marks_.box;
  // A line can also be made with two clicks.
  const bool is_second_click = tool_ == Tool::line && pair && (*pair)[0] == (*pair)[1];
  pair = {pair && (!starts || is_second_click) ? (*pair)[0] : spot, spot};
}

void Selection::unmark(Tool tool) {
  if (tool == Tool::probe) marks_.probe.reset();
  if (tool == Tool::line) marks_.line.reset();
  if (tool == Tool::box) marks_.box.reset();
}

void Selection::clear_tools() {
  take_tool(Tool::move);
  marks_ = {};
}

void Selection::open_pass(uint64_t id, bool scrolls_to_it) {
  open_pass_ = id;
  scrolls_ = scrolls_to_it;
}

bool Selection::take_scroll(uint64_t id) {
  return id == open_pass_ && std::exchange(scrolls_, false);
}

void Selection::follow(const Preset& preset) {
  if (dropper_ && !position_of(preset, dropper_->pass)) put_down_dropper();
}

}  // namespace depthscope::viewer
