#pragma once

#include "app/viewer/workbench.h"

// How sources get into the window.
namespace depthscope::viewer {

// Opens in the background. The stream on show stays when that fails, and a notice says why.
void open_stream(Workbench& bench, std::vector<std::string> addresses, SourceOptions options = {});
// A preset among them is loaded, and the rest are opened.
void open_dropped(Workbench& bench, std::vector<std::string> files);
// Between frames. Throws Error.
void show_stream(Workbench& bench, const std::shared_ptr<Stream>& stream);

}  // namespace depthscope::viewer
