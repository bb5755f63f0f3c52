#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/commands/live_input.h"
#include "app/commands/options.h"
#include "app/commands/printing.h"

namespace depthscope {
namespace {

using Json = nlohmann::ordered_json;

struct InfoOptions {
  std::vector<std::string> addresses;
  SourceOptions source;
  bool as_json = false;
};

const char* sample_name(Sample sample) {
  constexpr const char* names[] = {"u8", "u16", "i32", "f32", "f64"};
  return names[static_cast<int>(sample)];
}

double duration_s(const Source& source) {
  const SourceInfo& info = source.info();
  return (source.stamp_ns(info.frames - 1) - source.stamp_ns(0)) * 1e-9 + 1 / info.fps;
}

int64_t frames_with_pose(const Source& source) {
  int64_t count = 0;
  for (int64_t i = 0; i < source.info().frames; ++i) count += source.pose(i) ? 1 : 0;
  return count;
}

Json poses_json(const Source& source) {
  const SourceInfo& info = source.info();
  if (info.poses.empty()) return {};
  return {{"origin", info.poses},
          {"frames",
           info.frames == 0 || info.poses_are_costly ? Json() : Json(frames_with_pose(source))}};
}

std::string poses_text(const Source& source) {
  const SourceInfo& info = source.info();
  if (info.poses.empty()) return "none";
  if (info.frames == 0) return fmt::format("live (from {})", info.poses);
  if (info.poses_are_costly) return fmt::format("read with each frame (from {})", info.poses);
  return fmt::format("{} of {} frames (from {})", frames_with_pose(source), info.frames,
                     info.poses);
}

Json numbers(std::initializer_list<float> values) {
  Json list = Json::array();
  for (const float value : values) list.push_back(shortest(value));
  return list;
}

Json camera_json(const Camera& camera, bool is_assumed) {
  Json json{{"width", camera.size.width}, {"height", camera.size.height}, {"intrinsics", nullptr}};
  if (!is_assumed)
    json["intrinsics"] = {{"fx", shortest(camera.fx)},
                          {"fy", shortest(camera.fy)},
                          {"cx", shortest(camera.cx)},
                          {"cy", shortest(camera.cy)}};
  if (const Distortion& d = camera.distortion; camera.is_distorted())
    json["distortion"] = numbers({d.k1, d.k2, d.p1, d.p2, d.k3, d.k4, d.k5, d.k6});
  if (camera.to_rig == Pose{}) return json;
  for (const float value : matrix_of(camera.to_rig)) json["pose"].push_back(shortest(value));
  for (const float value : {0, 0, 0, 1}) json["pose"].push_back(shortest(value));
  return json;
}

Json source_json(const Source& source) {
  const SourceInfo& info = source.info();
  const auto side = [&](const Camera* camera) {
    if (!camera) return Json();
    const bool follows_depth = *camera == info.shape.depth().resized(camera->size);
    Json json = camera_json(*camera, follows_depth && info.intrinsics.is_assumed);
    json["registered"] = *camera == info.shape.depth();
    return json;
  };
  Json depth = camera_json(info.shape.depth(), info.intrinsics.is_assumed);
  depth["type"] = sample_name(info.depth_sample);
  depth["scale"] = info.unit.is_assumed ? Json() : Json(info.depth_scale);
  const bool is_live = info.frames == 0;
  return {{"format", info.format},
          {"frames", is_live ? Json() : Json(info.frames)},
          {"fps", info.fps},
          {"duration_s", is_live ? Json() : Json(duration_s(source))},
          {"color", side(info.shape.find("color"))},
          {"depth", depth},
          {"mask", side(info.shape.find("mask"))},
          {"infrared", side(info.shape.find("infrared"))},
          {"confidence", side(info.shape.find("confidence"))},
          {"lens_changes", info.lens_changes},
          {"poses", poses_json(source)},
          {"origins",
           {{"scale", info.unit.origin},
            {"intrinsics", info.intrinsics.origin},
            {"fps", info.rate.origin}}},
          {"warnings", info.warnings}};
}

// The first camera is at the top level, so that a rig reads like any other source.
void print_json(const Rig& rig) {
  Json json = source_json(rig.first());
  json["warnings"] = rig.warnings();
  if (rig.cameras().size() > 1) {
    for (const RigCamera& camera : rig.cameras()) {
      Json entry{{"name", camera.name}};
      entry.update(source_json(*camera.source));
      json["cameras"].push_back(entry);
    }
  }
  fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

std::string origin_text(const Provenance& fact) {
  return fact.is_assumed ? "(assumed)" : "(from " + fact.origin + ")";
}

void print_camera(const Camera& camera, const std::string& origin) {
  print_line("  intrinsics", fmt::format("fx {:g}, fy {:g}, cx {:g}, cy {:g}{}", camera.fx,
                                         camera.fy, camera.cx, camera.cy, origin));
  if (const Distortion& d = camera.distortion; camera.is_distorted())
    print_line("  distortion", fmt::format("{:g}, {:g}, {:g}, {:g}, {:g}, {:g}, {:g}, {:g}", d.k1,
                                           d.k2, d.p1, d.p2, d.k3, d.k4, d.k5, d.k6));
  if (const Vec3 at = camera.to_rig.translation; camera.to_rig != Pose{})
    print_line("  position", fmt::format("x {:.4f}, y {:.4f}, z {:.4f} m", at.x, at.y, at.z));
}

void print_side(std::string_view label, const Camera& camera, const Camera& depth) {
  print_line(label, fmt::format("{}x{}, {}registered with the depth", camera.size.width,
                                camera.size.height, camera == depth ? "" : "not "));
  if (camera != depth) print_camera(camera, "");
}

void print_text(const Source& source) {
  const SourceInfo& info = source.info();
  const Camera& depth = info.shape.depth();
  print_line("format", info.format);
  print_line("frames", info.frames == 0
                           ? "live"
                           : fmt::format("{}, over {:.2f} s", info.frames, duration_s(source)));
  print_line("rate", fmt::format("{:g} frames a second {}", info.fps, origin_text(info.rate)));
  print_line("depth", fmt::format("{}x{}, {}", depth.size.width, depth.size.height,
                                  sample_name(info.depth_sample)));
  print_line("  unit", fmt::format("{:g} m {}", info.depth_scale, origin_text(info.unit)));
  print_camera(depth, " " + origin_text(info.intrinsics));
  if (info.shape.find("color"))
    print_side("colour", *info.shape.find("color"), depth);
  else
    print_line("colour", "none");
  for (const auto& [name, camera] : info.shape.streams)
    if (name != "depth" && name != "color") print_side(name, camera, depth);
  if (info.lens_changes) print_line("lens", "changes between frames; these are the first frame's");
  print_line("poses", poses_text(source));
}

void run_info(const InfoOptions& options) {
  const Rig rig =
      are_live(options.addresses)
          ? describe_live(live_cameras(options.addresses, options.source), options.source)
          : open_rig_and_warn(options.addresses, options.source);
  if (options.as_json) {
    print_json(rig);
    return;
  }
  for (const std::string& address : options.addresses) print_line("source", address);
  for (const RigCamera& camera : rig.cameras()) {
    if (rig.cameras().size() > 1) fmt::print("\n{:<13}{}\n", "camera", camera.name);
    print_text(*camera.source);
  }
}

}  // namespace

void add_info_command(Command& program) {
  const auto options = std::make_shared<InfoOptions>();
  Command command = program.subcommand("info", "Say what is in a recording");
  command.repeated("source", "SOURCE", "A folder, a file, a description or demo; several are a rig",
                   options->addresses);
  command.require("source");
  command.flag("--json", "Print JSON", options->as_json);
  add_source_options(command, options->source);
  command.on_run([options] { run_info(*options); });
}

}  // namespace depthscope
