#pragma once

#include "app/viewer/actions.h"

// Each of these has a file of its own. Those given an area fill it; the rest draw into the side
// panel, or float above all else.
namespace depthscope::viewer {

void draw_toolbar(Workbench& bench, const ImRect& area);
float timeline_height(const Stream& stream);
void draw_timeline(Workbench& bench, const ImRect& area);
void draw_status_bar(Workbench& bench, const ImRect& area, float frames_per_second);
// Takes the room that it needs from the top of `area`.
void draw_banner(Workbench& bench, ImRect& area);
void draw_notices(Notices& notices, const ImRect& area);
void draw_help(bool opens);

void draw_chain(Workbench& bench);
void draw_pass_card(Workbench& bench, const Preset& preset, size_t position);
void draw_parameter(Workbench& bench, const PassEntry& entry, size_t position);
void draw_display(Workbench& bench);
void draw_source(Workbench& bench);
void draw_source_options(Workbench& bench);
// The Source tab's button that calibrates, and what has come of it.
void offer_calibration(Workbench& bench);
void draw_places(Workbench& bench);
void draw_export(Workbench& bench);
void draw_fly(Workbench& bench);
// The model's parts of the Display and Export tabs.
void draw_model_settings(Workbench& bench);
void draw_model_export(Workbench& bench);

// Buttons for the units that depth is usually stored in.
void offer_units(Workbench& bench);

}  // namespace depthscope::viewer
