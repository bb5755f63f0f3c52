#include "io/sinks/describe.h"

#include "core/error.h"
#include "core/toml_text.h"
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

std::string camera_lines(const Camera& camera, const Pose& pose) {
  std::string text = fmt::format("size = [{}, {}]\n", camera.size.width, camera.size.height);
  text += list_line("intrinsics", {camera.fx, camera.fy, camera.cx, camera.cy});
  if (const Distortion& d = camera.distortion; camera.is_distorted())
    text += list_line("distortion", {d.k1, d.k2, d.p1, d.p2, d.k3, d.k4, d.k5, d.k6});
  if (pose == Pose{}) return text;
  text += "pose = [";
  for (const float value : matrix_of(pose)) text += number(value) + ", ";
  return text + fmt::format("{0}, {0}, {0}, {1}]\n", number(0), number(1));
}

std::string files_line(const OutputPlane* plane, const std::string& format) {
  if (plane == nullptr) return {};
  return fmt::format("{} = {}\n", kind_name(plane->pixels.kind),
                     toml_string(without_wildcards(plane->name) + "/*." + format));
}

std::string side_camera_table(const OutputPlane* plane, const Camera& depth) {
  if (plane == nullptr || plane->camera == depth) return {};
  const Pose& pose = plane->camera.to_rig;
  return fmt::format("\n[camera.{}_camera]\n", kind_name(plane->pixels.kind)) +
         camera_lines(plane->camera, pose == depth.to_rig ? Pose{} : depth.to_rig.inverse() * pose);
}

std::string plane_table(const OutputPlane& plane, const std::string& format, double depth_scale) {
  const Kind kind = plane.pixels.kind;
  std::string text = fmt::format("\n[camera.planes.{}]\nkind = \"{}\"\n", toml_string(plane.name),
                                 kind_name(kind));
  if (kind == Kind::depth) text += fmt::format("depth_scale = {}\n", number(depth_scale));
  if (kind == Kind::field && format == "png")
    text += plane.range ? list_line("range", {(*plane.range)[0], (*plane.range)[1]})
                        : "# Each file's range is in its PNG comment.\n";
  return text + camera_lines(plane.camera, plane.camera.to_rig);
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

std::string describe_folder(std::span<const OutputPlane> planes, const SinkOptions& options,
                            double depth_scale, const SourceInfo& source) {
  std::string text = fmt::format("version = 1\nfps = {}\n", number(source.fps));
  if (options.preset) text += fmt::format("preset = \"{}\"\n", preset_file_name);
  if (source.unit.is_assumed)
    text += fmt::format("# The input did not state its unit, which was taken as {} m.\n",
                        source.depth_scale);
  if (source.intrinsics.is_assumed)
    text += "# The input did not state its intrinsics, which were assumed.\n";

  const OutputPlane *depth = main_plane(planes, Kind::depth),
                    *color = main_plane(planes, Kind::color),
                    *mask = main_plane(planes, Kind::mask);
  text += "\n[[camera]]\n";
  for (const OutputPlane* plane : {depth, color, mask}) text += files_line(plane, options.format);
  text += fmt::format("stamps = \"{}\"\n", stamps_file_name);
  if (depth != nullptr) {
    text += fmt::format("depth_scale = {}\n", number(depth_scale));
    text += camera_lines(depth->camera, depth->camera.to_rig);
    for (const OutputPlane* plane : {color, mask}) text += side_camera_table(plane, depth->camera);
  }
  for (const OutputPlane& plane : planes) text += plane_table(plane, options.format, depth_scale);
  return text;
}

std::string describe_rig(std::span<const std::string> camera_names) {
  std::string text = "version = 1\n";
  for (const std::string& name : camera_names)
    text += fmt::format("\n[[camera]]\nname = {}\nsource = {}\n", toml_string(name),
                        toml_string("./" + name));
  return text;
}

}  // namespace depthscope
