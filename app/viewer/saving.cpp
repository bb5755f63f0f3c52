#include "app/viewer/saving.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <set>
#include <utility>

#include "app/viewer/opening.h"
#include "app/viewer/state/chain_edits.h"
#include "app/viewer/state/recipes.h"
#include "app/viewer/ui/report.h"
#include "core/text.h"
#include "io/description.h"
#include "io/image/png_writer.h"
#include "io/sinks/inputs.h"
#include "io/support/lines.h"
#include "render/plane_choice.h"

namespace depthscope::viewer {
namespace {

namespace fs = std::filesystem;

Path unused_path(const Path& folder, const std::string& stem, std::string_view extension,
                 const std::set<Path>& taken = {}) {
  for (int number = 1;; ++number) {
    const std::string name = number == 1 ? stem : fmt::format("{}-{}", stem, number);
    const Path path = folder / fmt::format("{}{}", name, extension);
    if (!fs::exists(path) && !fs::exists(folder / fmt::format("{}.partial{}", name, extension)) &&
        !taken.contains(path))
      return path;
  }
}

ExportJob make_job(Workbench& bench, int64_t first, int64_t end, const std::string& format) {
  ExportJob job{.preset = bench.document.preset(), .first = first, .end = end};
  std::string what = end - first == 1 ? fmt::format("frame-{}", first)
                                      : fmt::format("frames-{}-{}", first, end - 1);
  if (bench.opened.stream()->is_live())
    what = fmt::format("{:%Y%m%d-%H%M%S}", fmt::localtime(std::time(nullptr)));
  job.sink.path =
      export_path(bench, format == "ply" ? what + "-cloud" : what, format == "mcap" ? ".mcap" : "");
  if (format != "mcap") job.sink.format = format;
  job.sink.world = format == "ply" && bench.exports.is_in_world && bench.look.has_poses;
  job.skips_damaged = bench.exports.skips_damaged;
  job.sink.faces = format == "ply" && bench.exports.has_faces;
  job.planes = planes_to_export(bench);
  if (format == "ply" && bench.snapshot() != nullptr) {
    const Plan& plan = *bench.snapshot()->plan;
    // PLY takes colour only.
    const bool is_grey = render::is_brightness(plan, plan.find(bench.look.cloud_color));
    job.planes = {is_grey ? "color" : bench.look.cloud_color, bench.look.cloud_depth};
    std::erase_if(job.planes, [&](const std::string& name) { return plan.find(name) == no_plane; });
  }
  return job;
}

void start_export(Workbench& bench, ExportJob job) {
  bench.tasks.start_job("Exporting", [&bench, job = std::move(job), stream = bench.opened.stream(),
                                      make_backend = bench.path.make_backend](Job& self) {
    std::vector<std::string> warnings;
    const ExportResult result = export_frames(
        stream->rig(), job,
        {.make_backend = make_backend,
         .on_progress = [&](int64_t frame) { self.show_progress((frame + 1.0F) / job.end); },
         .on_warning = [&](const std::string& warning) { warnings.push_back(warning); },
         .stop = self.stop_token()});
    return [&bench, result, warnings, path = job.sink.path] {
      for (const std::string& warning : warnings) bench.notices.tell(warning);
      bench.notices.tell(
          fmt::format("Exported {} to {}", counted(result.written, "frame"), path.string()));
    };
  });
}

// A live frame cannot be read again, so it is saved as the window holds it.
void export_held_frame(Workbench& bench, ExportJob job) {
  const std::shared_ptr<const Snapshot> held = bench.opened.snapshot(bench.selection.camera());
  std::vector<OutputPlane> planes;
  for (const std::string& name : job.planes) {
    const HostPlane plane = held ? host_plane(*held, name) : HostPlane{};
    if (!plane || bench.opened.status().transport.is_playing)
      fail("Pause the live source with '{}' on screen, and then export its frame", name);
    planes.push_back({name, plane.pixels, plane.camera, plane.stamp_ns});
  }
  if (job.sink.world && !(held && held->pose))
    fail("This frame has no pose; switch off Clouds in world, or export another");
  job.sink.preset = bench.document.preset();
  job.sink.job.planes = job.planes;
  const auto source = bench.opened.stream()->source(bench.selection.camera());
  bench.tasks.start_job("Exporting", [&bench, held, planes, source, options = job.sink](Job&) {
    const std::unique_ptr<Sink> sink = open_sink(options, *source);
    sink->write({.index = held->index,
                 .stamp_ns = held->stamp_ns,
                 .planes = planes,
                 .pose = held->pose,
                 .depth_unit = held->depth_unit});
    return [&bench, options, warnings = sink->close()] {
      bench.notices.tell("Exported 1 frame to " + options.path.string());
      for (const std::string& warning : warnings) bench.notices.tell(warning);
    };
  });
}

void export_one(Workbench& bench, const std::string& format) {
  ExportJob job =
      make_job(bench, bench.opened.status().position, bench.opened.status().position + 1, format);
  (bench.opened.stream()->is_live() ? export_held_frame : start_export)(bench, std::move(job));
}

}  // namespace

// A job makes its files some time after it is given their name, so names are not given twice.
Path export_path(const Workbench& bench, std::string_view what, std::string_view extension) {
  static std::set<Path> given;
  const Path folder = fs::absolute(bench.preferences.export_folder);
  std::error_code error;
  if (fs::create_directories(folder, error); error)
    fail("{}: cannot be made ({}); choose another export folder", folder.string(), error.message());
  std::string source(bench.opened.stream()->is_live()
                         ? "live"
                         : stem_of(short_address(bench.opened.stream()->addresses()[0])));
  std::ranges::replace(source, ':', '-');
  const Path path = unused_path(folder, fmt::format("{}-{}", source, what), extension, given);
  given.insert(path);
  return path;
}

void save_preset(Workbench& bench, bool asks_for_name) {
  const auto save = [&bench](const std::string& file) {
    const auto source = bench.opened.stream()->source(0);
    bench.document.save(file, source ? std::optional<float>(source->info().fps) : std::nullopt);
    bench.notices.tell("Saved " + bench.document.origin().name);
  };
  const Document::Origin& origin = bench.document.origin();
  if (origin.is_file && !asks_for_name) return save(origin.name);
  bench.requests.file = {
      "Save the preset", FileRequest::Mode::save,
      origin.is_file ? Path(origin.name) : unused_path(fs::current_path(), "preset", ".toml"),
      save};
}

void save_description(Workbench& bench) {
  const std::shared_ptr<Stream> stream = bench.opened.stream();
  const Path first = lasting_address(stream->addresses()[0]);
  const auto text_for = [stream](const Path& file) {
    return rig_description(stream->rig(), stream->options(), file);
  };
  // Under its usual name, a folder's description is found by opening the folder.
  const Path usual = first / folder_description_name;
  const bool is_folder = stream->addresses().size() == 1 && fs::is_directory(first);
  const bool has_usual = is_folder && fs::exists(usual);
  const std::optional<std::string> update =
      has_usual ? updated_description(read_text_file(usual, 1 << 24), text_for(usual))
                : std::nullopt;
  const Path suggested =
      update      ? usual
      : is_folder ? unused_path(first, std::string(stem_of(folder_description_name)), ".toml")
                  : unused_path(fs::absolute(folder_of(first)), first.stem(), ".toml");
  const auto save = [=, &bench](const std::string& file) {
    const bool updates = update && is_same_file(usual, file);
    if (!updates) Inputs(stream->rig(), bench.document.preset()).refuse(file);
    write_whole_file(file, as_bytes(updates ? *update : text_for(file)), true);
    bench.notices.tell(
        has_usual && !updates
            ? fmt::format("Saved {}; open that file, as the folder still uses its own {}", file,
                          folder_description_name)
            : "Saved " + file);
    bench.preferences.add_recent(Recent::lasting({file}));
  };
  bench.requests.file = {"Save the source description", FileRequest::Mode::save, suggested, save};
}

void save_places(Workbench& bench) {
  const std::shared_ptr<Stream> stream = bench.opened.stream();
  const Placing& placing = bench.opened.placing();
  std::vector<Pose> places;
  for (size_t camera = 0; camera < placing.members().size(); ++camera) {
    const RigCamera& own = stream->rig().cameras()[camera];
    if (!placing.members()[camera].has_place())
      fail("{} has no place yet; choose it, and place it by hand", own.name);
    places.push_back(placing.motion_of(camera) * own.pose.value_or(Pose{}));
  }
  const auto save = [&bench, stream, places](const std::string& file) {
    Inputs(stream->rig(), bench.document.preset()).refuse(file);
    const std::string text = rig_description(stream->rig(), stream->options(), file, places);
    write_whole_file(file, as_bytes(text), true);
    bench.notices.tell("Saved " + file);
    reopen_as(bench, file);
  };
  const std::string& first = stream->addresses()[0];
  const Path folder = is_path(first) ? folder_of(lasting_address(first)) : fs::current_path();
  bench.requests.file = {"Save the rig's description", FileRequest::Mode::save,
                         unused_path(folder, "rig", ".toml"), save};
}

std::vector<std::string> planes_to_export(Workbench& bench) {
  if (bench.snapshot() == nullptr) return {};
  const Plan& plan = *bench.snapshot()->plan;
  std::vector<std::string> names = bench.exports.planes;
  if (names.empty()) {
    names = default_outputs(bench.document.preset(), plan.shape);
    for (const Pane& pane : bench.panes.on_screen())
      if (!pane.is_3d() && pane.pass == 0 && !render::names_raw_stream(plan, pane.plane))
        names.push_back(pane.plane);
  }
  std::erase_if(names, [&](const std::string& name) { return plan.find(name) == no_plane; });
  return without_repeats(names);
}

void export_frame(Workbench& bench) { export_one(bench, bench.exports.format); }
void export_cloud(Workbench& bench) { export_one(bench, "ply"); }

void export_range(Workbench& bench) {
  const Transport& range = bench.opened.status().transport;
  start_export(bench, make_job(bench, range.first, range.end, bench.exports.format));
}

void export_model(Workbench& bench, std::string_view extension) {
  bench.tasks.start_job(
      "Exporting", [&bench, file = export_path(bench, "model", extension),
                    model = bench.modelling.model(), share = bench.exports.mesh_share](Job& self) {
        const fusion::MeshFile mesh = model->encode(file, {.share = share});
        self.reached(1);
        if (!write_whole_file(file, as_bytes(mesh.bytes), false))
          fail("{}: is already there; try again", file.string());
        return [&bench, file, triangles = mesh.triangles, warnings = model->status().warnings] {
          for (const std::string& warning : warnings) bench.notices.tell(warning);
          bench.notices.tell(
              fmt::format("Exported {} to {}", counted(triangles, "triangle"), file.string()));
        };
      });
}

void save_screenshot(Workbench& bench, OwnedPlane picture) {
  const Path file = export_path(bench, "screenshot", ".png");
  bench.tasks.start_job("Saving", [&bench, file, picture = std::move(picture)](Job&) {
    const PlaneView pixels = picture.view();
    const std::string png =
        encode_png({pixels.row(0), pixels.size, pixels.pitch, {Sample::u8, Channels::rgba}});
    if (!write_whole_file(file, as_bytes(png), false))
      fail("{}: is already there; try again", file.string());
    return [&bench, file] { bench.notices.tell("Saved " + file.string()); };
  });
}

void copy_as_command(Workbench& bench) {
  const Transport& range = bench.opened.status().transport;
  const Stream& stream = *bench.opened.stream();
  ExportJob job =
      make_job(bench, range.first, range.end, stream.is_live() ? "mcap" : bench.exports.format);
  if (range.first == 0 && range.end == stream.frames()) job.end = INT64_MAX;
  const std::string command = process_command(stream.addresses(), stream.options(), bench.document,
                                              job, state_folder() / "presets");
  ImGui::SetClipboardText(command.c_str());
  bench.notices.tell("Copied: " + command);
  // Playback steps over a broken pass, and the command will not.
  if (const Snapshot* shown = bench.snapshot()) {
    Plan plan = *shown->plan;
    plan.request.wanted = job.planes;  // the views also ask for what a source may lack
    require_runnable(shown->orders->preset, plan);
  }
}

void toggle_recording(Workbench& bench) {
  if (bench.recording.is_on())
    return bench.recording.stop(bench.document.revision(), bench.notices);
  const Transport& range = bench.opened.status().transport;
  ExportJob job = make_job(bench, range.first, range.end, "mcap");
  const bool is_filtered = bench.recording.is_filtered();
  if (!is_filtered) {
    job.preset = {};
    job.planes = {};
  }
  if (!bench.opened.stream()->is_live()) return start_export(bench, std::move(job));
  if (bench.snapshot() == nullptr) fail("There is nothing to record until the first frame arrives");
  const size_t camera = bench.selection.camera();
  bench.recording.start(
      is_filtered ? bench.opened.record_filtered(camera, job.sink, bench.document, job.planes)
                  : bench.opened.record_raw(job.sink));
}

}  // namespace depthscope::viewer
