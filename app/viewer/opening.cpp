#include "app/viewer/opening.h"

#include <algorithm>
#include <utility>

#include "io/support/document.h"
#include "io/support/lines.h"

namespace depthscope::viewer {
namespace {

bool is_preset_file(const std::string& file) {
  try {
    return extension_of(file) == ".toml" && !parse_toml(read_text(file, size_t{1} << 20))["camera"];
  } catch (const Error&) {
    return false;  // opening it says what is wrong
  }
}

Look look_for(const Stream& stream) {
  Look look;
  if (stream.is_live()) return look;
  for (const RigCamera& camera : stream.rig().cameras())
    if (!camera.source->info().poses.empty()) look.has_poses = true;
  const auto pose_of = [&](int64_t frame) { return stream.rig().first().pose(frame); };
  look.in_world = render::Stage(render::FixedTo::world, {stream.frames(), pose_of});
  return look;
}

}  // namespace

void open_stream(Workbench& bench, std::vector<std::string> addresses, SourceOptions options) {
  bench.notices.attempt([&] {
    // Before it is touched, as a second reader would take frames from a pipe that is recorded.
    bench.opened.require_replaceable();
    bench.tasks.cancel_jobs("Opening");
    bench.tasks.start_job(
        "Opening", [&bench, addresses = std::move(addresses), options = std::move(options)](Job&) {
          return [&bench, stream = std::make_shared<Stream>(addresses, options)] {
            show_stream(bench, stream);
          };
        });
  });
}

void open_dropped(Workbench& bench, std::vector<std::string> files) {
  if (const auto preset = std::ranges::find_if(files, is_preset_file); preset != files.end()) {
    bench.load_preset(*preset);
    files.erase(preset);
  }
  if (!files.empty()) open_stream(bench, std::move(files));
}

void show_stream(Workbench& bench, const std::shared_ptr<Stream>& stream) {
  const bool is_corrected = bench.opened.show(stream);
  bench.selection.meet_source(stream->camera_count(), is_corrected);
  bench.look = look_for(*stream);
  if (is_corrected) return;
  bench.panes.reveal_outputs();
  std::vector<std::string> lasting;
  for (const std::string& address : stream->addresses())
    lasting.push_back(lasting_address(address));
  if (lasting[0] != "-" && lasting[0] != "demo") bench.preferences.add_recent(lasting);
}

}  // namespace depthscope::viewer
