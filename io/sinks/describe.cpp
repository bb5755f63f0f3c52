#include "io/sinks/describe.h"

#include "core/error.h"
#include "core/toml_text.h"
#include "io/camera_keys.h"
#include "io/support/file.h"

namespace depthscope {
namespace {

// Always with a point or an exponent, and with the fewest digits that read back the same.
template <class T>
std::string number(T value) {
  const std::string text = fmt::format("{}", value);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string list_line(std::string_view key, std::initializer_list<float> values) {
  std::string list;
  for (const float value : values) list += (list.empty() ? "" : ", ") + number(value);
  return fmt::format("{} = [{}]\n", key, list);
}

std::string lens_lines(const Camera& camera) {
  std::string text = fmt::format("size = [{}, {}]\n", camera.size.width, camera.size.height);
  text += list_line("intrinsics", {camera.fx, camera.fy, camera.cx, camera.cy});
  if (const Distortion& d = camera.distortion; camera.is_distorted())
    text += list_line("distortion", {d.k1, d.k2, d.p1, d.p2, d.k3, d.k4, d.k5, d.k6});
  return text;
}

std::string pose_line(const Pose& pose) {
  if (pose == Pose{}) return {};
  std::string text = "pose = [";
  for (const float value : matrix_of(pose)) text += number(value) + ", ";
  return text + fmt::format("{0}, {0}, {0}, {1}]\n", number(0), number(1));
}

std::string files_line(std::span<const PlaneFacts> planes, std::string_view stream,
                       const std::string& format) {
  const PlaneFacts* plane = plane_of_stream(planes, stream);
  if (plane == nullptr) return {};
  return fmt::format("{} = {}\n", stream,
                     toml_string(without_wildcards(plane->name) + "/*." + format));
}

std::string side_camera_tables(std::span<const PlaneFacts> planes, const Camera& depth,
                               std::string_view parent) {
  std::string text;
  for (const char* stream : side_streams) {
    const PlaneFacts* plane = plane_of_stream(planes, stream);
    if (plane == nullptr || plane->camera == depth) continue;
    const Pose& pose = plane->camera.to_rig;
    text += fmt::format("\n[{}{}_camera]\n", parent, stream) + lens_lines(plane->camera);
    if (pose != depth.to_rig) text += pose_line(depth.to_rig.inverse() * pose);
  }
  return text;
}

std::string plane_table(const PlaneFacts& plane, const std::string& format, double depth_scale) {
  std::string text = fmt::format("\n[camera.planes.{}]\nkind = \"{}\"\n", toml_string(plane.name),
                                 kind_name(plane.kind));
  if (plane.kind == Kind::depth) text += fmt::format("depth_scale = {}\n", number(depth_scale));
  if (plane.kind == Kind::field && format == "png")
    text += plane.range ? list_line("range", {(*plane.range)[0], (*plane.range)[1]})
                        : std::string(range_in_files_note);
  return text;
}

}  // namespace

int64_t plane_stamp_ns(const Frame& frame, std::string_view name, Kind kind) {
  if (name.starts_with("raw_")) name.remove_prefix(4);
  const StreamImage* stream = frame.find(kind == Kind::color ? "color" : name);
  const bool is_its_own = stream != nullptr && stream_kind(stream->name) == kind;
  return is_its_own ? stream->stamp_ns : frame.stamp_ns();
}

const OutputPlane* main_plane(std::span<const OutputPlane> planes, Kind kind) {
  const OutputPlane* found = nullptr;
  for (const OutputPlane& plane : planes)
    if (plane.pixels.kind == kind && (found == nullptr || plane.name == kind_name(kind)))
      found = &plane;
  return found;
}

std::vector<PlaneFacts> facts_of(std::span<const OutputPlane> planes) {
  std::vector<PlaneFacts> facts;
  for (const OutputPlane& plane : planes)
    facts.push_back({plane.name, plane.pixels.kind, plane.camera, plane.range});
  return facts;
}

// Any colour can be the colour, but a field is infrared only by its name.
const PlaneFacts* plane_of_stream(std::span<const PlaneFacts> planes, std::string_view stream) {
  const Kind kind = stream_kind(stream);
  const PlaneFacts* found = nullptr;
  for (const PlaneFacts& plane : planes) {
    if (plane.kind != kind) continue;
    if (plane.name == stream) return &plane;
    if (found == nullptr && (kind != Kind::field || plane.name == fmt::format("raw_{}", stream)))
      found = &plane;
  }
  return found;
}

std::string describe_folder(std::span<const PlaneFacts> planes, const SinkOptions& options,
                            double depth_scale, const SourceInfo& source, FrameNotes notes) {
  std::string text = fmt::format("version = 1\nfps = {}\n", number(source.fps));
  if (options.preset) text += fmt::format("preset = \"{}\"\n", preset_file_name);
  if (source.unit.is_assumed)
    text += fmt::format("# The input did not state its unit, which was taken as {} m.\n",
                        source.depth_scale);
  if (source.intrinsics.is_assumed)
    text += "# The input did not state its intrinsics, which were assumed.\n";

  text += "\n[[camera]]\n" + files_line(planes, "depth", options.format);
  for (const char* stream : side_streams) text += files_line(planes, stream, options.format);
  text += fmt::format("stamps = \"{}\"\n", stamps_file_name);
  if (notes.poses) text += fmt::format("poses = \"{}/*.txt\"\n", pose_folder_name);
  // With lens files it names no lens, so that every part of a split job writes the same.
  if (notes.lenses) text += fmt::format("lenses = \"{}/*.toml\"\n", lens_folder_name);
  if (const PlaneFacts* depth = plane_of_stream(planes, "depth")) {
    text += fmt::format("depth_scale = {}\n", number(depth_scale));
    if (!notes.lenses) text += lens_lines(depth->camera);
    text += pose_line(depth->camera.to_rig);
    if (!notes.lenses) text += side_camera_tables(planes, depth->camera, "camera.");
  }
  for (const PlaneFacts& plane : planes) {
    text += plane_table(plane, options.format, depth_scale);
    if (!notes.lenses) text += lens_lines(plane.camera);
    text += pose_line(plane.camera.to_rig);
  }
  return text;
}

std::string describe_lenses(std::span<const PlaneFacts> planes) {
  const PlaneFacts* depth = plane_of_stream(planes, "depth");
  const Camera& camera = (depth != nullptr ? *depth : planes[0]).camera;
  return lens_lines(camera) + side_camera_tables(planes, camera, "");
}

std::string describe_rig(std::span<const std::string> camera_names) {
  std::string text = "version = 1\n";
  for (const std::string& name : camera_names)
    text += fmt::format("\n[[camera]]\nname = {}\nsource = {}\n", toml_string(name),
                        toml_string("./" + name));
  return text;
}

}  // namespace depthscope
