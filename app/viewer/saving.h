#pragma once

#include "app/viewer/workbench.h"

// All that the window writes. Exports get new names in the export folder, and replace nothing.
// Call these between frames: they throw Error.
namespace depthscope::viewer {

// A new name in the export folder, after the source and `what`.
Path export_path(const Workbench& bench, std::string_view what, std::string_view extension);

void save_preset(Workbench& bench, bool asks_for_name);
void save_description(Workbench& bench);
// A description with the cameras where they are shown, which is then opened.
void save_places(Workbench& bench);

// Those chosen, else the preset's outputs and those on screen.
std::vector<std::string> planes_to_export(Workbench& bench);
void export_frame(Workbench& bench);
void export_cloud(Workbench& bench);
// The loop range.
void export_range(Workbench& bench);
// The mesh of the model as it is now. `extension` is ".ply" or ".glb".
void export_model(Workbench& bench, std::string_view extension);
void save_screenshot(Workbench& bench, OwnedPlane picture);
void copy_as_command(Workbench& bench);

// Starts or stops recording a live source. Of a recording it saves the loop range.
void toggle_recording(Workbench& bench);

}  // namespace depthscope::viewer
