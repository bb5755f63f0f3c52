#include "app/viewer/opening.h"

#include <algorithm>
#include <utility>

#include "app/viewer/state/camera_edits.h"
#include "io/folder/offers.h"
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
  if (stream.rig().first().info().poses_are_costly) return look;  // its path grows as it plays
  const auto pose_of = [&](int64_t frame) { return stream.rig().first().pose(frame); };
  look.in_world = render::Stage(render::FixedTo::world, {stream.frames(), pose_of});
  return look;
}

// `then` follows once the result is on show.
void edit_cameras(Workbench& bench, std::function<std::shared_ptr<Stream>(const Stream&)> edit,
                  std::function<void()> then = {}) {
  bench.notices.attempt([&] {
    bench.recording.require_stopped("changing its cameras");
    bench.tasks.cancel_jobs("Opening");
    bench.tasks.start_job("Opening", [&bench, edit = std::move(edit), then = std::move(then),
                                      before = bench.opened.stream()](Job&) {
      return [&bench, then, stream = edit(*before)] {
        show_stream(bench, stream);
        if (then) then();
      };
    });
  });
}

// A rig's frames are those of its first camera.
void resume(Opened& opened, const Player::Status& before) {
  if (opened.stream()->is_live() || opened.stream()->frames() < before.transport.end) return;
  opened.steer([&](Transport& transport) { transport = before.transport; });
  opened.seek(before.position);
}

}  // namespace

void open_stream(Workbench& bench, std::vector<std::string> addresses, SourceOptions options) {
  bench.notices.attempt([&] {
    // Before it is touched, as a second reader would take frames from a pipe that is recorded.
    bench.opened.require_replaceable();
    bench.tasks.cancel_jobs("Opening");
    bench.tasks.start_job(
        "Opening", [&bench, addresses = std::move(addresses), options = std::move(options)](Job&) {
          return [=, &bench, opening = try_opening(addresses, options)] {
            if (opening.stream) return show_stream(bench, opening.stream);
            offer_recordings(bench, addresses[0], opening.choices, options);
          };
        });
  });
}

void reopen_as(Workbench& bench, const std::string& description) {
  edit_cameras(
      bench, [description](const Stream&) { return try_opening({description}, {}).stream; },
      [&bench, before = bench.opened.status(), flying = bench.flying] {
        resume(bench.opened, before);
        bench.flying = flying;
      });
}

Opening try_opening(const std::vector<std::string>& addresses, const SourceOptions& options) {
  try {
    return {std::make_shared<Stream>(addresses, options)};
  } catch (const Error&) {
    if (addresses.size() != 1 || !is_path(addresses[0])) throw;
    Opening opening;
    for (const Path& recording : offered_recordings(addresses[0]))
      opening.choices.push_back(recording.lexically_proximate(addresses[0]));
    if (opening.choices.empty()) throw;
    return opening;
  }
}

void offer_recordings(Workbench& bench, const std::string& folder, std::vector<std::string> choices,
                      const SourceOptions& options) {
  bench.requests.file = {
      fmt::format("{} holds {}", short_address(folder), counted(choices.size(), "recording")),
      FileRequest::Mode::source, folder,
      [&bench, options](const std::string& address) { open_stream(bench, {address}, options); },
      std::move(choices)};
}

void correct_cameras(Workbench& bench, std::vector<Correction> corrections) {
  edit_cameras(bench, [corrections = std::move(corrections)](const Stream& stream) {
    return with_corrections(stream, corrections);
  });
}

void change_options(Workbench& bench, const std::function<void(SourceOptions&)>& change) {
  SourceOptions options = bench.opened.stream()->options();
  change(options);
  edit_cameras(bench, [options](const Stream& stream) { return with_options(stream, options); });
}

void add_camera(Workbench& bench, const std::string& address) {
  edit_cameras(
      bench, [address](const Stream& stream) { return with_address(stream, address); },
      [&bench, added = bench.opened.stream()->camera_count(), before = bench.opened.status()] {
        resume(bench.opened, before);
        if (added < bench.opened.stream()->camera_count()) bench.selection.choose_camera(added);
      });
}

void remove_camera(Workbench& bench, size_t camera) {
  const size_t position = address_of(*bench.opened.stream(), camera);
  edit_cameras(
      bench, [position](const Stream& stream) { return without_address(stream, position); },
      [&bench, position, before = bench.opened.status()] {
        if (position > 0) resume(bench.opened, before);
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
  if (!is_corrected) bench.panes.reveal_outputs();
  if (!is_corrected) bench.flying = {};
  const std::vector<std::string>& addresses = stream->addresses();
  const auto ends_with_the_run = [](const std::string& address) {
    return address == "-" || address == "program:";
  };
  const bool is_in_menu = addresses.size() == 1 &&
                          std::ranges::count(demo_sources, addresses[0], &DemoSource::address) > 0;
  if (!is_in_menu && std::ranges::none_of(addresses, ends_with_the_run))
    bench.preferences.add_recent(Recent::lasting(addresses, stream->options()));
}

}  // namespace depthscope::viewer
