#pragma once

#include "app/viewer/views/view.h"

// What a blend adds to a 3D view.
namespace depthscope::viewer {

// When a camera is left out, this takes its part away, draws the rest from its place beside its own
// picture, and returns true.
bool draw_left_out(const View& view, render::CloudDrawing& cloud,
                   std::span<const render::CloudPart> parts);
// The quick one during a drag. Call it after the view has taken the mouse.
void choose_blend_form(const View& view, render::CloudDrawing& cloud);
// In the header.
void offer_leaving_out(Workbench& bench);

}  // namespace depthscope::viewer
