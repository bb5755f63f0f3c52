#pragma once

#include <array>
#include <optional>
#include <vector>

#include "app/viewer/ui/theme.h"

namespace depthscope::viewer::ui {

// Of what is raw, and of what is filtered.
inline constexpr std::array side_colors{color::warning, color::accent};

// Fills the rest of the window with a raw and a filtered curve. Each point has x from 0 to 1 and a
// depth in metres, where 0 breaks the curve. `marker` is an x to draw a line at.
void depth_plot(const std::array<std::vector<ImVec2>, 2>& curves, std::optional<float> marker);

}  // namespace depthscope::viewer::ui
