#pragma once

#include "app/viewer/workbench.h"

// How sources get into the window.
namespace depthscope::viewer {

// The Source menu always offers these.
struct DemoSource {
  const char *label, *address;
};
inline constexpr std::array<DemoSource, 3> demo_sources{
    {{"Demo scene", "demo"}, {"Demo, hand-held", "demo:walk"}, {"Demo, four cameras", "demo:rig"}}};

// Opens in the background. The stream on show stays when that fails, and a notice says why.
void open_stream(Workbench& bench, std::vector<std::string> addresses, SourceOptions options = {});
// The same recording under another description, at the same frame and with the same flight.
void reopen_as(Workbench& bench, const std::string& description);
// A stream, or else the paths from a folder to the recordings that it holds.
struct Opening {
  std::shared_ptr<Stream> stream;
  std::vector<std::string> choices;
};
// Throws Error when there is neither.
Opening try_opening(const std::vector<std::string>& addresses, const SourceOptions& options);
// Asks which of those to open.
void offer_recordings(Workbench& bench, const std::string& folder, std::vector<std::string> choices,
                      const SourceOptions& options);
// These change the cameras on show in the same way. Live ones stay connected.
void correct_cameras(Workbench& bench, std::vector<Correction> corrections);
// For what is said of the whole source. A live one reconnects only to take other topics.
void change_options(Workbench& bench, const std::function<void(SourceOptions&)>& change);
void add_camera(Workbench& bench, const std::string& address);
// With any others that come from its address.
void remove_camera(Workbench& bench, size_t camera);
// A preset among them is loaded, and the rest are opened.
void open_dropped(Workbench& bench, std::vector<std::string> files);
// Between frames. Throws Error.
void show_stream(Workbench& bench, const std::shared_ptr<Stream>& stream);

}  // namespace depthscope::viewer
