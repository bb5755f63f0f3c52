#pragma once

#include "app/viewer/screen/screen.h"
#include "app/viewer/views/view.h"

namespace depthscope::viewer {

// Lays out the views, asks for the planes that they need, and adds their pictures to a backdrop.
class ViewGrid {
 public:
  void draw(Workbench& bench, const ImRect& area,
            std::span<const interop::Delivery* const> deliveries, Backdrop& backdrop);

 private:
  // What each pane last had delivered. It is drawn until the planes asked for since then arrive.
  std::array<ViewPlanes, 4> shown_;
};

// A strip that drags the edge between two areas. Gives the mouse's position while it is held.
std::optional<ImVec2> drag_edge(const char* name, const ImRect& strip);

}  // namespace depthscope::viewer
