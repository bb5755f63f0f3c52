#pragma once

#include "app/viewer/panels/file_dialog.h"
#include "app/viewer/panels/measurements.h"
#include "app/viewer/views/view_grid.h"

namespace depthscope::viewer {

// Shares the window out between the panels and the views, and draws them all.
class Layout {
 public:
  // Between ImGui::NewFrame and ImGui::Render.
  Backdrop draw(Workbench& bench, std::span<const interop::Delivery* const> deliveries,
                float frames_per_second, bool shows_notices);

 private:
  ViewGrid views_;
  Measurements measurements_;
  FileDialog file_dialog_;
};

}  // namespace depthscope::viewer
