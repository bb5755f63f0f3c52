#include "io/sinks/ply_sink.h"

#include <algorithm>
#include <cmath>

#include "core/owned_plane.h"
#include "core/toml_text.h"
#include "io/sinks/describe.h"
#include "io/sinks/output_files.h"
#include "io/sinks/stamp_record.h"

namespace depthscope {
namespace {

constexpr Rgba unseen{107, 107, 107, 255};  // as the window draws what no colour camera sees

// Camera::ray for every pixel, which is slow to work out through a lens.
struct Rays {
  explicit Rays(const Camera& of) : camera(of), table(of.size.area()) {
    fill_rays(camera, {table.data(), camera.size.width, camera.size.height, camera.size.width});
  }
  Camera camera;
  std::vector<Vec2> table;
};

// One camera's part of a cloud.
struct Layer {
  std::shared_ptr<const Rays> rays;
  OwnedPlane depth;
  std::optional<OwnedPlane> color, alpha;
  Camera color_camera;
};

// Finds the colour of a depth camera's points.
class Painter {
 public:
  explicit Painter(const Layer& layer)
      : camera_(layer.color_camera),
        is_registered_(camera_ == layer.rays->camera),
        from_depth_(camera_.to_world.inverse() * layer.rays->camera.to_world),
        ray_limit_squared_(camera_.ray_limit_squared()) {
    if (layer.color) colors_ = layer.color->as<const Rgba>();
    if (layer.alpha) alpha_ = layer.alpha->as<const uint8_t>();
  }

  [[nodiscard]] Rgba color_of(int x, int y, Vec3 point) const {
    if (colors_.data == nullptr || !(is_registered_ || project(point, x, y)))
      return {unseen.r, unseen.g, unseen.b, 0};
    Rgba color = colors_.at(x, y);
    if (alpha_.data != nullptr) color.a = alpha_.at(x, y);
    return color;
  }

 private:
  bool project(Vec3 point, int& x, int& y) const {
    const Vec3 seen = from_depth_.apply(point);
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
};

void append_vertices(const Layer& layer, size_t vertex_bytes, std::string& vertices) {
  const Painter painter(layer);
  const View<const float> depth = layer.depth.as<const float>();
  const Vec2* ray = layer.rays->table.data();
  for (int y = 0; y < depth.height; ++y) {
    for (int x = 0; x < depth.width; ++x, ++ray) {
      const float z = depth.at(x, y);
      if (!(z > 0) || std::isnan(ray->x)) continue;
      const Vec3 point{ray->x * z, ray->y * z, z};
      const struct {
        Vec3 position;
        Rgba color;
      } vertex{layer.rays->camera.to_world.apply(point), painter.color_of(x, y, point)};
      vertices.append(reinterpret_cast<const char*>(&vertex), vertex_bytes);
    }
  }
}

std::string encode_cloud(const std::vector<Layer>& layers, const std::string& comments) {
  size_t channels = 0, pixels = 0;
  for (const Layer& layer : layers) {
    channels = std::max<size_t>(channels, layer.alpha ? 4 : layer.color ? 3 : 0);
    pixels += layer.rays->table.size();
  }
  const size_t vertex_bytes = sizeof(Vec3) + channels;
  std::string vertices;
  vertices.reserve(pixels * vertex_bytes);
  for (const Layer& layer : layers) append_vertices(layer, vertex_bytes, vertices);
  std::string header = fmt::format(
      "ply\nformat binary_little_endian 1.0\ncomment metres; x right, y down, z forward\n{}"
      "element vertex {}\nproperty float x\nproperty float y\nproperty float z\n",
      comments, vertices.size() / vertex_bytes);
  constexpr const char* channel_names[] = {"red", "green", "blue", "alpha"};
  for (const char* name : std::span(channel_names, channels))
    header += fmt::format("property uchar {}\n", name);
  return header + "end_header\n" + vertices;
}

std::string camera_comment(const std::string& name, const Camera& camera, int64_t stamp_ns) {
  const auto& [x, y, z, t] = camera.to_world;
  std::string text = fmt::format(
      "comment camera {} stamp_ns {} size {} {} intrinsics {} {} {} {} pose", toml_string(name),
      stamp_ns, camera.size.width, camera.size.height, camera.fx, camera.fy, camera.cx, camera.cy);
  for (const float value : {x.x, x.y, x.z, t.x, y.x, y.y, y.z, t.y, z.x, z.y, z.z, t.z})
    text += fmt::format(" {}", value);
  return text + " 0 0 0 1\n";
}

class PlySink final : public Sink {
 public:
  PlySink(SinkOptions options, const Rig& rig)
      : options_(std::move(options)),
        rays_(rig.cameras().size()),
        stamps_(options_.path, rig, 0),
        files_(options_, rig) {
    for (const RigCamera& camera : rig.cameras()) names_.push_back(camera.name);
    if (holds_one_frame(options_)) return;
    files_.check_folder(options_.path);
    files_.check_folder(file_for(0).parent_path());
    stamps_.add_to(records_);
    if (!options_.preset_toml.empty())
      records_.emplace_back(options_.path / preset_file_name, options_.preset_toml);
  }

  void write(const OutputFrame& frame) override { write_together({&frame, 1}); }

  void write_together(std::span<const OutputFrame> frames) override {
    const Path file = file_for(frames[0].index);
    files_.check_file(file);
    std::vector<Layer> layers;
    std::string comments;
    size_t bytes = 0;
    for (const OutputFrame& frame : frames) {
      layers.push_back(layer_of(frame));
      const Camera& camera = layers.back().rays->camera;
      comments += camera_comment(names_[frame.camera], camera, frame.stamp_ns);
      bytes += camera.size.area() * 40;  // the planes, and the vertices twice
    }
    files_.write_records(std::exchange(records_, {}));
    if (!holds_one_frame(options_)) stamps_.note(frames[0]);
    files_.add(file, bytes,
               [layers = std::move(layers), comments] { return encode_cloud(layers, comments); });
  }

  [[nodiscard]] bool has(int64_t index, size_t /*camera*/,
                         std::span<const std::string> /*planes*/) const override {
    return is_present(file_for(index));
  }

  std::vector<std::string> close() override {
    files_.finish();
    stamps_.update();
    return {};
  }

 private:
  [[nodiscard]] Path file_for(int64_t index) const {
    return holds_one_frame(options_) ? options_.path
                                     : options_.path / "cloud" / frame_file_name(index, "ply");
  }

  Layer layer_of(const OutputFrame& frame) {
    const OutputPlane* depth = main_plane(frame.planes, Kind::depth);
    if (depth == nullptr) fail("a PLY cloud is made from a depth plane; add one to --planes");
    std::shared_ptr<const Rays>& rays = rays_[frame.camera];
    if (!rays || rays->camera != depth->camera) rays = std::make_shared<const Rays>(depth->camera);
    Layer layer{rays, OwnedPlane(depth->pixels)};
    if (const OutputPlane* color = main_plane(frame.planes, Kind::color)) {
      layer.color.emplace(color->pixels);
      layer.color_camera = color->camera;
      if (frame.alpha && frame.alpha.size == color->pixels.size) layer.alpha.emplace(frame.alpha);
    }
    return layer;
  }

  SinkOptions options_;
  std::vector<std::string> names_;
  std::vector<std::shared_ptr<const Rays>> rays_;
  StampRecord stamps_;
  OutputFiles::Records records_;  // not yet written
  OutputFiles files_;
};

}  // namespace

std::unique_ptr<Sink> open_ply_sink(const SinkOptions& options, const Rig& rig) {
  return std::make_unique<PlySink>(options, rig);
}

}  // namespace depthscope
