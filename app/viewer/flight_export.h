#pragma once

#include "app/viewer/workbench.h"

// The window's flight as a `render` command. Call these between frames: they throw Error.
namespace depthscope::viewer {

void export_flight(Workbench& bench);
void copy_flight_command(Workbench& bench);

}  // namespace depthscope::viewer
