#include "io/sinks/cloud.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "core/tear.h"

namespace depthscope {
namespace {

constexpr Rgba unseen{107, 107, 107, 0};  // the window's grey for what no colour camera sees

// Calls visit(x, y, point) for each reading.
template <class Visit>
void for_each_point(const CloudPart& part, const Visit& visit) {
  const View<const float> depth = part.depth.as<const float>();
  const Vec2* ray = part.rays->table.data();
  for (int y = 0; y < depth.height; ++y)
    for (int x = 0; x < depth.width; ++x, ++ray)
      if (const float z = depth.at(x, y); z > 0 && !std::isnan(ray->x))
        visit(x, y, Vec3{ray->x * z, ray->y * z, z});
}

// Finds the colour of a depth camera's points.
class Painter {
 public:
  explicit Painter(const CloudPart& part)
      : camera_(part.color_camera),
        is_registered_(camera_ == part.rays->camera),
        from_depth_(camera_.to_rig.inverse() * part.rays->camera.to_rig),
        ray_limit_squared_(camera_.ray_limit_squared()) {
    if (!part.color) return;
    colors_ = part.color->as<const Rgba>();
    if (part.alpha) alpha_ = part.alpha->as<const uint8_t>();
    if (camera_.to_rig.translation != part.rays->camera.to_rig.translation) find_nearest(part);
  }

  [[nodiscard]] Rgba color_of(int x, int y, Vec3 point) const {
    if (colors_.data == nullptr) return unseen;
    if (!is_registered_) {
      constexpr float behind = 1.15F;  // more than a slanted surface recedes within a cell
      const Vec3 seen = from_depth_.apply(point);
      if (!project(seen, x, y) || (!nearest_.empty() && seen.z > behind * nearest_[cell_of(x, y)]))
        return unseen;
    }
    Rgba color = colors_.at(x, y);
    if (alpha_.data != nullptr) color.a = alpha_.at(x, y);
    return color;
  }

 private:
  // From another place, the colour camera sees things in front of some points. Each cell is wider
  // than a depth pixel, so that a surface leaves none empty.
  void find_nearest(const CloudPart& part) {
    cell_side_ =
        static_cast<int>(std::ceil(clamped(1.5F * camera_.fx / part.rays->camera.fx, 1.0F, 64.0F)));
    cells_across_ = divide_up(colors_.width, cell_side_);
    nearest_.assign(cells_across_ * divide_up(colors_.height, cell_side_), INFINITY);
    for_each_point(part, [&](int x, int y, Vec3 point) {
      const Vec3 seen = from_depth_.apply(point);
      if (project(seen, x, y)) nearest_[cell_of(x, y)] = std::min(nearest_[cell_of(x, y)], seen.z);
    });
  }

  [[nodiscard]] size_t cell_of(int x, int y) const {
    return y / cell_side_ * cells_across_ + x / cell_side_;
  }

  bool project(Vec3 seen, int& x, int& y) const {
    if (!(seen.z > 0 &&
          (seen.x * seen.x + seen.y * seen.y) / (seen.z * seen.z) <= ray_limit_squared_))
      return false;
    const Vec2 pixel = camera_.project(seen);
    constexpr float far_outside = 2.0F * max_image_side;
    x = static_cast<int>(std::floor(clamped(pixel.x + 0.5F, -1.0F, far_outside)));
    y = static_cast<int>(std::floor(clamped(pixel.y + 0.5F, -1.0F, far_outside)));
    return colors_.contains(x, y);
  }

  Camera camera_;
  bool is_registered_;
  Pose from_depth_;
  float ray_limit_squared_;
  View<const Rgba> colors_;
  View<const uint8_t> alpha_;
  int cell_side_ = 1;
  size_t cells_across_ = 0;
  std::vector<float> nearest_;
};

void append_vertices(const CloudPart& part, size_t vertex_bytes, std::string& vertices) {
  const Painter painter(part);
  for_each_point(part, [&](int x, int y, Vec3 point) {
    const struct {
      Vec3 position;
      Rgba color;
    } vertex{part.to_cloud.apply(point), painter.color_of(x, y, point)};
    vertices.append(reinterpret_cast<const char*>(&vertex), vertex_bytes);
  });
}

constexpr size_t face_bytes = 1 + 3 * sizeof(int32_t);

// As shaders/mesh.comp draws them, facing the camera. `first` is the number of the part's first
// vertex.
void append_faces(const CloudPart& part, int32_t first, std::string& faces) {
  struct Corner {
    int32_t vertex = 0;
    float z = 0;
  };
  const Camera& camera = part.rays->camera;
  std::vector<Corner> all(camera.size.area());
  const View<Corner> corners{all.data(), camera.size.width, camera.size.height, camera.size.width};
  for_each_point(part, [&](int x, int y, Vec3 point) { corners.at(x, y) = {first++, point.z}; });
  const float tear = tear_for(camera);
  const bool is_mirrored = camera.fx * camera.fy < 0;
  const auto add = [&](Corner a, Corner b, Corner c) {
    const auto [nearest, farthest] = std::minmax({a.z, b.z, c.z});
    if (!(farthest - nearest < tear * nearest)) return;
    if (is_mirrored) std::swap(b, c);
    const int32_t vertices[] = {a.vertex, b.vertex, c.vertex};
    faces.append(1, 3).append(reinterpret_cast<const char*>(vertices), sizeof vertices);
  };
  for (int y = 0; y + 1 < corners.height; ++y) {
    for (int x = 0; x + 1 < corners.width; ++x) {
      const Corner a = corners.at(x, y), b = corners.at(x, y + 1);
      const Corner c = corners.at(x + 1, y + 1), d = corners.at(x + 1, y);
      // Cutting along the flatter diagonal saves one triangle when a corner is torn away.
      const bool cuts_from_a =
          std::min(a.z, c.z) * std::max(b.z, d.z) >= std::min(b.z, d.z) * std::max(a.z, c.z);
      add(a, b, cuts_from_a ? c : d);
      add(c, d, cuts_from_a ? a : b);
    }
  }
}

}  // namespace

CloudRays::CloudRays(const Camera& of) : camera(of), table(of.size.area()) {
  fill_rays(camera, {table.data(), camera.size.width, camera.size.height, camera.size.width});
}

CloudPart cloud_part(const OutputFrame& frame, std::shared_ptr<const CloudRays>& rays) {
  const OutputPlane& depth = *main_plane(frame.planes, Kind::depth);
  if (!rays || rays->camera != depth.camera) rays = std::make_shared<const CloudRays>(depth.camera);
  CloudPart part{rays, OwnedPlane(depth.pixels)};
  if (const OutputPlane* color = main_plane(frame.planes, Kind::color)) {
    part.color.emplace(color->pixels);
    part.color_camera = color->camera;
    if (frame.alpha && frame.alpha.size == color->pixels.size) part.alpha.emplace(frame.alpha);
  }
  return part;
}

std::string cloud_points(const CloudPart& part) {
  const size_t point_bytes = sizeof(Vec3) + (part.color ? sizeof(Rgba) : 0);
  std::string points;
  points.reserve(part.rays->table.size() * point_bytes);
  append_vertices(part, point_bytes, points);
  return points;
}

std::string encode_cloud(const std::vector<CloudPart>& parts, const std::string& comments,
                         bool has_faces) {
  size_t channels = 0, pixels = 0;
  for (const CloudPart& part : parts) {
    channels = std::max<size_t>(channels, part.alpha ? 4 : part.color ? 3 : 0);
    pixels += part.rays->table.size();
  }
  const size_t vertex_bytes = sizeof(Vec3) + channels;
  std::string vertices, faces;
  vertices.reserve(pixels * vertex_bytes);
  for (const CloudPart& part : parts) {
    if (has_faces) append_faces(part, static_cast<int32_t>(vertices.size() / vertex_bytes), faces);
    append_vertices(part, vertex_bytes, vertices);
  }
  std::string header = fmt::format(
      "ply\nformat binary_little_endian 1.0\ncomment metres; x right, y down, z forward\n{}"
      "element vertex {}\nproperty float x\nproperty float y\nproperty float z\n",
      comments, vertices.size() / vertex_bytes);
  constexpr const char* channel_names[] = {"red", "green", "blue", "alpha"};
  for (const char* name : std::span(channel_names, channels))
    header += fmt::format("property uchar {}\n", name);
  if (has_faces)
    header += fmt::format("element face {}\nproperty list uchar int vertex_indices\n",
                          faces.size() / face_bytes);
  return header + "end_header\n" + vertices + faces;
}

}  // namespace depthscope
