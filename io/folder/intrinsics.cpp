#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "io/folder/folder.h"
#include "io/support/document.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

constexpr size_t max_file_bytes = size_t{1} << 20;
constexpr size_t most_files_tried = 24;  // a folder may hold a JSON file for every frame

struct Calibration {
  Path file;
  Camera camera;
  std::optional<double> depth_scale;
};

bool name_has(const Path& file, std::initializer_list<std::string_view> words) {
  const std::string name = lower_case(stem_of(file.native()));
  return std::ranges::any_of(words, [&](std::string_view word) { return contains(name, word); });
}

bool is_named_as_intrinsics(const Path& file) {
  return (name_has(file, {"intrinsic", "calib", "cam"}) ||
          lower_case(stem_of(file.native())) == "k") &&
         !name_has(file, {"pose", "extrinsic", "traj"});
}

// The zeros of a camera matrix show whether it is stored by rows or by columns.
Camera from_matrix(const std::vector<double>& m, Size size) {
  const size_t side = m.size() == 9 ? 3 : 4;
  const auto at = [&](size_t row, size_t column) { return m[row * side + column]; };
  if (at(2, 2) == 1 && at(1, 0) == 0 && at(2, 0) == 0 && at(2, 1) == 0)
    return pinhole_camera(size, at(0, 0), at(1, 1), at(0, 2), at(1, 2));
  if (at(2, 2) == 1 && at(0, 1) == 0 && at(0, 2) == 0 && at(1, 2) == 0)
    return pinhole_camera(size, at(0, 0), at(1, 1), at(2, 0), at(2, 1));
  fail("the matrix is not of the form fx 0 cx, 0 fy cy, 0 0 1");
}

Size size_from(const Node& width, const Node& height) {
  if (!width || !height) return {};
  return checked_size(width.as_integer(1, max_image_side), height.as_integer(1, max_image_side));
}

Distortion read_lens(const Node& coefficients, const Node& model) {
  if (!coefficients) return {};
  const Distortion lens = distortion_from(coefficients.as_numbers(0, 14));
  // By number, librealsense's fisheye models are 3 and 5.
  const bool is_known = model.type == Node::Type::number ? model.number != 3 && model.number != 5
                                                         : is_opencv_lens(model.text);
  if (lens != Distortion{} && !is_known)
    model.refuse("is a fisheye or other model that is not supported");
  return lens;
}

std::optional<double> written_scale(const Node& table) {
  const Node& scale = table["depth_scale"] ? table["depth_scale"] : table["depth_units"];
  return scale.type == Node::Type::number ? std::optional(scale.as_positive()) : std::nullopt;
}

// As scripts save it, with librealsense's names or the usual ones.
std::optional<Calibration> read_named_values(const Path& file, const Node& root) {
  if (!root["fx"]) return std::nullopt;
  Camera camera = pinhole_camera(size_from(root["width"], root["height"]), root["fx"].as_number(),
                                 root.require("fy").as_number(),
                                 root.require(root["ppx"] ? "ppx" : "cx").as_number(),
                                 root.require(root["ppy"] ? "ppy" : "cy").as_number());
  camera.distortion = read_lens(root["coeffs"], root["model"]);
  return Calibration{file, camera, written_scale(root)};
}

std::optional<Calibration> read_json(const Path& file, const std::string& text) {
  const bool is_open3d = contains(text, "intrinsic_matrix");
  if (!is_open3d && !contains(text, "\"fx\"")) return std::nullopt;
  const Node root = parse_json(text);
  if (!is_open3d) return read_named_values(file, root);
  const Node& camera = root["intrinsic"] ? root["intrinsic"] : root;
  return Calibration{file,
                     from_matrix(camera.require("intrinsic_matrix").as_numbers(9, 9),
                                 size_from(camera["width"], camera["height"])),
                     written_scale(camera)};
}

// A calibration file, or a CameraInfo message as `topic echo` prints it.
std::optional<Calibration> read_ros_yaml(const Path& file, const std::string& text) {
  if (!contains(text, "camera_matrix") && !contains(text, "distortion_model")) return std::nullopt;
  const Node root = parse_yaml(text);
  const auto either = [&](const char* in_file, const char* in_ros_1,
                          const char* in_ros_2) -> const Node& {
    if (const Node& found = root[in_file]) return found["data"] ? found["data"] : found;
    return root[in_ros_1] ? root[in_ros_1] : root[in_ros_2];
  };
  const Node& matrix = either("camera_matrix", "K", "k");
  if (!matrix) root.refuse("lacks 'camera_matrix'");
  Camera camera =
      from_matrix(matrix.as_numbers(9, 9), size_from(either("image_width", "width", "width"),
                                                     either("image_height", "height", "height")));
  camera.distortion =
      read_lens(either("distortion_coefficients", "D", "d"), root["distortion_model"]);
  if (const Node& crop = root["roi"]; crop["width"].number > 0 && crop["height"].number > 0) {
    camera.size = size_from(crop["width"], crop["height"]);
    camera.cx -= crop.require("x_offset").as_integer(0, max_image_side);
    camera.cy -= crop.require("y_offset").as_integer(0, max_image_side);
  }
  return Calibration{file, camera, written_scale(root)};
}

// None for a line with anything else in it.
std::vector<double> numbers_in(std::string_view line) {
  std::vector<double> numbers;
  for (const std::string& cell : number_cells(line)) {
    const std::optional<double> number = to_number(cell);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

std::vector<double> numbers_in_text(std::string_view text) {
  std::vector<double> all;
  for (const std::string_view line : split_lines(text))
    for (const double number : numbers_in(line.substr(0, line.find('#')))) all.push_back(number);
  return all;
}

Camera parse_text_matrix(const std::string& text) {
  const std::vector<double> matrix = numbers_in_text(text);
  if (matrix.size() != 9 && matrix.size() != 12 && matrix.size() != 16)
    fail("holds {}, where a 3x3 or 4x4 matrix has 9 or 16", counted(matrix.size(), "number"));
  const Camera camera = from_matrix(matrix, {});
  if (camera.fx <= 1) fail("the focal length {} is not in pixels", camera.fx);
  return camera;
}

std::optional<Calibration> read_calibration(const Path& file) {
  const std::string text = read_text(file, max_file_bytes), extension = extension_of(file.native());
  return in_file(file.string(), [&] {
    if (extension == ".json") return read_json(file, text);
    if (extension == ".yaml" || extension == ".yml") return read_ros_yaml(file, text);
    return std::optional(Calibration{file, parse_text_matrix(text)});
  });
}

std::vector<Path> candidate_files(const Listing& listing) {
  std::vector<Path> named, others;
  const auto add_from = [&](const Listing& folder) {
    for (const std::string& name : folder.files) {
      const std::string extension = extension_of(name);
      if (extension != ".json" && extension != ".yaml" && extension != ".yml" &&
          extension != ".txt" && extension != ".csv")
        continue;
      std::vector<Path>& list = is_named_as_intrinsics(name) ? named : others;
      if (list.size() < most_files_tried && !name_has(name, {"pose", "extrinsic", "depth_scale"}))
        list.push_back(folder.folder / name);
    }
  };
  add_from(listing);
  if (const Path folder = listing.find_folder({"intrinsic", "intrinsics"}); !folder.empty())
    add_from(Listing(folder));
  named.insert(named.end(), others.begin(), others.end());
  return named;
}

std::vector<Calibration> read_calibrations(const Listing& listing, Recording& recording) {
  std::vector<Calibration> found;
  std::vector<std::string> problems;
  for (const Path& file : candidate_files(listing)) {
    try {
      if (auto calibration = read_calibration(file)) found.push_back(std::move(*calibration));
    } catch (const Error& error) {
      if (is_named_as_intrinsics(file)) problems.push_back(error.what());
    }
  }
  if (found.empty() && !problems.empty())
    recording.warnings.push_back(problems[0] + " (so it is not used as intrinsics)");
  return found;
}

// A bare matrix does not say what size it is for, but its principal point is near that centre.
Size size_meant_by(const Camera& camera, const Recording& recording) {
  const Track* track = recording.find("color");
  if (camera.size != Size{} || track == nullptr || track->stamps_ns.empty()) return camera.size;
  try {
    const Size depth = recording.depth.read(0).pixels.size, color = track->read(0).pixels.size;
    const auto offset = [&](Size size) { return std::abs(std::log(2 * camera.cx / size.width)); };
    return offset(color) + 0.2 < offset(depth) ? color : Size{};
  } catch (const Error&) {
    return {};  // the damage is reported when that frame is read
  }
}

void use_written_scale(double scale, const Path& file, Recording& recording) {
  recording.rules.scale.reset();
  recording.unclear_scale = scale;
  recording.unit_origin = file.filename();
}

// A file of one number, such as camera_depth_scale.txt.
void find_scale_file(const Listing& listing, Recording& recording) {
  const auto name = std::ranges::find_if(listing.files, [](const std::string& one) {
    return extension_of(one) == ".txt" && name_has(one, {"depth_scale"});
  });
  if (name == listing.files.end()) return;
  const Path file = listing.folder / *name;
  recording.inputs.push_back(file);
  try {
    const std::vector<double> numbers = numbers_in_text(read_text(file, max_file_bytes));
    if (numbers.size() != 1 || numbers[0] < 1e-12 || numbers[0] > 1e12)
      fail("{}: is not one positive number, with a point for decimals", file.string());
    use_written_scale(numbers[0], file, recording);
  } catch (const Error& error) {
    recording.warnings.push_back(fmt::format("{} (so it is not used as the unit)", error.what()));
  }
}

}  // namespace

Camera read_camera_matrix(const Path& file) {
  const std::string text = read_text(file, max_file_bytes);
  return in_file(file.string(), [&] { return parse_text_matrix(text); });
}

void find_intrinsics(const Listing& listing, Recording& recording) {
  find_scale_file(listing, recording);
  std::vector<Calibration> found = read_calibrations(listing, recording);
  if (found.empty()) return;
  for (const Calibration& calibration : found) recording.inputs.push_back(calibration.file);
  const auto rank = [](const Calibration& calibration) {
    if (name_has(calibration.file, {"depth"})) return 0;
    return name_has(calibration.file, {"color", "colour", "rgb"}) ? 2 : 1;
  };
  std::ranges::stable_sort(found, {}, rank);
  const Calibration &depth = found.front(), &color = found.back();
  const std::string origin = depth.file.filename();
  if (found.size() > 1 && rank(found[1]) == rank(depth) && found[1].camera != depth.camera)
    recording.warnings.push_back(fmt::format(
        "{}: its intrinsics are used, and differ from those in {}; --intrinsics sets them",
        depth.file.string(), found[1].file.filename().string()));

  recording.depth.camera = depth.camera;
  if (rank(depth) > 0) recording.depth.camera->size = size_meant_by(depth.camera, recording);
  recording.intrinsics_origin = origin;
  if (Track* track = recording.find("color"); track && rank(depth) < 2 && rank(color) == 2)
    track->camera = color.camera;
  const auto scaled = std::ranges::find_if(
      found, [](const Calibration& calibration) { return calibration.depth_scale.has_value(); });
  if (scaled != found.end()) use_written_scale(*scaled->depth_scale, scaled->file, recording);
}

}  // namespace depthscope
