#include <algorithm>
#include <map>

#include "core/text.h"
#include "io/folder/folder.h"
#include "io/folder/numbering.h"
#include "io/poses/pose_text.h"
#include "io/support/document.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

constexpr std::string_view bop_cameras_stem = "scene_camera";
constexpr size_t max_bop_cameras_bytes = size_t{32} << 20;

struct BopView {
  Camera camera;
  std::optional<double> unit_m;
  std::optional<Pose> pose;
};

struct BopViews {
  std::map<int64_t, BopView> by_image;
  std::string poses_fault;
};

Camera bop_camera(const Node& entry) {
  if (const Node& model = entry["cam_model"]; model && !entry["cam_K"]) {
    const Node& type = model.require("projection_model_type");
    const std::string name = lower_case(type.as_text());
    if (!contains(name, "pinhole") && !contains(name, "linear"))
      type.refuse("is a fisheye or other model that is not supported");
    const std::vector<double> k = model.require("projection_params").as_numbers(4, 4);
    return pinhole_camera({}, k[0], k[1], k[2], k[3]);
  }
  const std::vector<double> k = entry.require("cam_K").as_numbers(9, 9);
  if (k[3] != 0 || k[6] != 0 || k[7] != 0 || k[8] != 1)
    entry["cam_K"].refuse("is not of the form fx 0 cx, 0 fy cy, 0 0 1");
  return pinhole_camera({}, k[0], k[4], k[2], k[5]);
}

// The file has world to camera, in millimetres.
std::optional<Pose> bop_pose(const Node& entry) {
  if (!entry["cam_R_w2c"] && !entry["cam_t_w2c"]) return std::nullopt;
  const std::vector<double> r = entry.require("cam_R_w2c").as_numbers(9, 9);
  const std::vector<double> t = entry.require("cam_t_w2c").as_numbers(3, 3);
  std::vector<double> matrix;
  for (size_t row = 0; row < 3; ++row)
    matrix.insert(matrix.end(), {r[3 * row], r[3 * row + 1], r[3 * row + 2], t[row] / 1000});
  try {
    return pose_from_matrix(matrix).inverse();
  } catch (const Error& complaint) {
    entry["cam_R_w2c"].refuse(complaint.what());
  }
}

BopViews read_bop_views(const Path& file) {
  const std::string text = read_text(file, max_bop_cameras_bytes);
  const Node root = in_file(file.string(), [&] { return parse_json(text); });
  BopViews views;
  for (const Node& entry : root.items) {
    const std::optional<int64_t> image = to_integer(entry.key);
    if (!image) fail("{}: '{:.40}' is not the number of an image", file.string(), entry.key);
    const std::string place = fmt::format("{}: image {}", file.string(), *image);
    BopView& view = views.by_image[*image];
    in_file(place, [&] {
      view.camera = bop_camera(entry);
      if (const Node& scale = entry["depth_scale"]) view.unit_m = scale.as_positive() / 1000;
    });
    try {
      view.pose = in_file(place, [&] { return bop_pose(entry); });
    } catch (const Error& error) {
      if (views.poses_fault.empty()) views.poses_fault = error.what();
    }
  }
  return views;
}

void use_bop_views(const Path& file, Recording& recording) {
  BopViews all = read_bop_views(file);
  const auto views = std::make_shared<std::vector<BopView>>();
  Track& depth = recording.depth;
  for (const int64_t number : frame_numbers(depth)) {
    const auto found = all.by_image.find(number);
    if (found == all.by_image.end())
      fail("{}: has no entry for {}", file.string(), file_name_of(depth.name(views->size())));
    views->push_back(found->second);
  }
  const BopView& first = views->front();
  depth.camera = first.camera;
  if (std::ranges::count(*views, first.camera, &BopView::camera) < std::ssize(*views))
    depth.camera_at = [views](size_t image) { return (*views)[image].camera; };
  depth.read = [views, read = std::move(depth.read), usual = first.unit_m](size_t index) {
    Image image = read(index);
    image.depth_scale = (*views)[index].unit_m ? (*views)[index].unit_m : usual;
    return image;
  };
  recording.unit_origin = recording.intrinsics_origin = file.filename();
  recording.poses_fault = std::move(all.poses_fault);
  if (std::ranges::none_of(*views, [](const BopView& view) { return view.pose.has_value(); }))
    return;
  recording.poses_origin = file.filename();
  recording.world_pose = [views](size_t image, int64_t /*stamp_ns*/) {
    return (*views)[image].pose;
  };
}

// Of a scene with several sensors, only the folders whose names end in this one's.
Listing sensor_listing(Listing listing, const std::string& suffix) {
  if (suffix.empty()) return listing;
  listing.files.clear();
  std::erase_if(listing.folders,
                [&](const std::string& name) { return !lower_case(name).ends_with(suffix); });
  return listing;
}

// Where the first image shows them to be.
void place_bop_sensors(std::vector<Recording>& sensors) {
  const auto first_pose = [](const Recording& sensor) {
    return sensor.world_pose ? sensor.world_pose(0, 0) : std::nullopt;
  };
  const std::optional<Pose> leader = first_pose(sensors[0]);
  for (Recording& sensor : std::span(sensors).subspan(1))
    if (const std::optional<Pose> own = first_pose(sensor);
        leader && own && sensor.depth.stamps_ns[0] == sensors[0].depth.stamps_ns[0])
      sensor.pose = leader->inverse() * *own;
}

}  // namespace

std::vector<Recording> open_bop_scene(const Listing& listing, Files& accounted) {
  std::vector<Recording> sensors;
  for (const std::string& name : listing.files) {
    const std::string stem = lower_case(stem_of(name));
    if (!stem.starts_with(bop_cameras_stem) || extension_of(name) != ".json") continue;
    const std::string suffix = stem.substr(bop_cameras_stem.size());
    if (listing.find_folder({"depth" + suffix}).empty()) continue;
    if (sensors.size() == max_cameras)
      fail("{}: is past the limit of {} cameras; split it", listing.folder.string(), max_cameras);
    Recording& sensor = sensors.emplace_back(
        open_streams(find_streams(sensor_listing(listing, suffix)), accounted));
    sensor.format = "bop";
    sensor.inputs.push_back(listing.folder / name);
    sensor.name = trim(suffix, "_");
    try {
      use_bop_views(listing.folder / name, sensor);
    } catch (const Error& error) {
      sensor.poses_fault = error.what();
      sensor.warnings.push_back(
          fmt::format("{} (so its unit and intrinsics are not used)", error.what()));
    }
  }
  if (!sensors.empty()) place_bop_sensors(sensors);
  return sensors;
}

}  // namespace depthscope
