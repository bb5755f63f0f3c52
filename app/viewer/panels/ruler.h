#pragma once

#include <cmath>

#include "app/viewer/actions.h"

namespace depthscope::viewer {

// Where the timeline has each frame, which gets an equal part of its width.
struct Ruler {
  ImRect box;
  int64_t frames;

  [[nodiscard]] float x_of(double frame) const {
    return std::floor(box.Min.x + box.GetWidth() * frame / frames);
  }
  [[nodiscard]] double frame_at(float x) const {
    return (x - box.Min.x) / box.GetWidth() * static_cast<double>(frames);
  }
  [[nodiscard]] double under_mouse() const { return frame_at(ImGui::GetMousePos().x); }
};

// The strip over the timeline: the plot and the marks above the ruler, this frame's figures to
// their left, and its file to their right.
void draw_overview(Workbench& bench, const Ruler& ruler, const ImRect& strip);
// Under the ruler. They take the mouse from what is drawn later.
void draw_keyframes(Workbench& bench, const Ruler& ruler);
// What the marks of a frame say.
std::string marks_text(const FrameMarks& marks, int64_t frame);

}  // namespace depthscope::viewer
