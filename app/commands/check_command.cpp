#include <nlohmann/json.hpp>

#include "app/commands/options.h"
#include "app/commands/progress.h"
#include "core/error.h"
#include "core/parallel.h"
#include "engine/findings.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

struct CheckOptions {
  std::vector<std::string> sources;
  SourceOptions source_options;
  FrameRange frames;
  bool as_json = false;
};

struct CameraCheck {
  int64_t frames = 0;
  std::vector<Finding> findings;
};

CameraCheck check_camera(const std::shared_ptr<const Source>& source, const FrameRange& range) {
  const int64_t end = range.end_in(source->info());
  // A frame is judged by those around it, inside the range or not.
  constexpr int64_t margin = 8;
  const int64_t scan_end = std::min(end + margin, source->info().frames);
  FrameScan scan(source, std::max<int64_t>(0, range.first - margin), scan_end, thread_count());
  for (Progress progress(scan_end); scan.figures().end() < scan_end; scan.step())
    progress.reached(scan.figures().end());
  std::vector<Finding> findings = find_suspects(*source, scan.figures());
  std::erase_if(findings,
                [&](const Finding& one) { return one.frame < range.first || one.frame >= end; });
  return {end - range.first, std::move(findings)};
}

void print_findings_json(const Rig& rig, std::span<const CameraCheck> checks) {
  using Json = nlohmann::ordered_json;
  Json list = Json::array();
  for (size_t camera = 0; camera < checks.size(); ++camera) {
    const std::vector<Finding>& findings = checks[camera].findings;
    const std::vector<int64_t> rig_frames = rig_frames_of(rig, camera, findings);
    for (size_t i = 0; i < findings.size(); ++i)
      list.push_back({{"frame", findings[i].frame},
                      {"kind", findings[i].kind},
                      {"file", findings[i].file},
                      {"detail", findings[i].detail},
                      {"camera", rig.cameras()[camera].name},
                      {"rig_frame", rig_frames[i]}});
  }
  const Json json{{"frames", checks[0].frames}, {"findings", std::move(list)}};
  fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

void print_findings_text(const Rig& rig, std::span<const CameraCheck> checks) {
  for (size_t camera = 0; camera < checks.size(); ++camera) {
    const std::string whose = checks.size() > 1 ? rig.cameras()[camera].name + ", " : "";
    for (const Finding& finding : checks[camera].findings)
      fmt::print("{}frame {}: {}: {}: {}\n", whose, finding.frame, finding.kind, finding.file,
                 finding.detail);
  }
}

void run_check(const CheckOptions& options) {
  const Rig rig = open_rig_and_warn(options.sources, options.source_options);
  std::vector<CameraCheck> checks;
  size_t frames = 0, findings = 0;
  for (const RigCamera& camera : rig.cameras()) {
    const bool ends_before =
        !checks.empty() && camera.source->info().frames <= options.frames.first;
    checks.push_back(ends_before ? CameraCheck{} : check_camera(camera.source, options.frames));
    frames += checks.back().frames;
    findings += checks.back().findings.size();
  }
  (options.as_json ? print_findings_json : print_findings_text)(rig, checks);
  if (findings == 0 && !options.as_json)
    fmt::print("Nothing looks wrong in {}\n", counted(frames, "frame"));
  if (findings == 0) return;
  std::fflush(stdout);  // so that the count comes last
  fail("{} in {}", counted(findings, "finding"), counted(frames, "frame"));
}

}  // namespace

void add_check_command(Command& program) {
  const auto options = std::make_shared<CheckOptions>();
  Command command = program.subcommand("check", "List the frames that look wrong");
  command.repeated("source", "SOURCE",
                   "A folder, a file, a description or demo; several make a rig", options->sources);
  command.require("source");
  command.flag("--json", "Print JSON", options->as_json);
  options->frames.add_to(command);
  add_source_options(command, options->source_options);
  command.on_run([options] { run_check(*options); });
}

}  // namespace depthscope
