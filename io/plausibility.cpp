#include "io/plausibility.h"

#include <algorithm>
#include <cmath>

#include "core/passes/ingest.h"

namespace depthscope {
namespace {

constexpr double shallowest_scene_m = 0.02, deepest_scene_m = 200, ordinary_scene_m = 2;

bool is_ordinary(const SceneDepth& scene) { return scene.usual_m > 0.05 && scene.usual_m < 100; }

std::optional<double> likely_unit(const SceneDepth& scene) {
  for (const double unit : {1 / scene.unit, scene.unit / 1000, 0.001, 1.0, 0.0001, 0.01, 1e-6})
    if (is_ordinary(scene.with_unit(unit))) return unit;
  return std::nullopt;
}

// The size of the images in whose centre the principal point lies.
Vec2 size_about(const Camera& camera) { return {2 * camera.cx + 1, 2 * camera.cy + 1}; }

}  // namespace

SceneDepth SceneDepth::with_unit(double other) const {
  const double factor = is_reciprocal ? unit / other : other / unit;
  return {other, is_reciprocal, near_m * factor, usual_m * factor, far_m * factor};
}

std::optional<SceneDepth> measure_scene(const RawView& depth, double unit, DepthEncoding encoding) {
  if (depth.is_on_device) return std::nullopt;
  std::vector<double> readings;
  for (int y = 0; y < depth.size.height; y += 1 + depth.size.height / 48) {
    for (int x = 0; x < depth.size.width; x += 1 + depth.size.width / 48) {
      const double stored = sample_at(depth, x, y);
      if (stored > 0 && stored <= farthest_m && stored != depth.format.invalid)
        readings.push_back(stored * depth.format.metres_per_unit);
    }
  }
  if (readings.empty()) return std::nullopt;
  const auto at_tenth = [&](size_t tenths) {
    const auto place = readings.begin() + readings.size() * tenths / 10;
    std::ranges::nth_element(readings, place);
    return *place;
  };
  return SceneDepth{unit,
                    encoding == DepthEncoding::inverse || encoding == DepthEncoding::disparity,
                    at_tenth(1), at_tenth(5), at_tenth(9)};
}

std::optional<std::string> unit_warning(const SceneDepth& scene, const std::string& origin) {
  const bool is_too_deep = scene.near_m > deepest_scene_m;
  if (!is_too_deep && scene.far_m >= shallowest_scene_m) return std::nullopt;
  const std::optional<double> likely = likely_unit(scene);
  return fmt::format(
      "with a unit of {:g} m ({}), nearly all of the scene is {} {:g} m; {}", scene.unit, origin,
      is_too_deep ? "beyond" : "within", is_too_deep ? deepest_scene_m : shallowest_scene_m,
      likely ? fmt::format("the unit is likely {0:g} m, which --depth-scale {0:g} sets", *likely)
             : "--depth-scale sets the metres for each stored unit");
}

double usual_meaning(double written_scale) {
  if (written_scale < 0.01) return written_scale;
  return written_scale < 100 ? written_scale / 1000 : 1 / written_scale;
}

std::vector<double> plausible_meanings(double written_scale, const SceneDepth& scene) {
  std::vector<double> units;
  for (const double unit : {written_scale, 1 / written_scale, written_scale / 1000})
    if (is_ordinary(scene.with_unit(unit)) && std::ranges::count(units, unit) == 0)
      units.push_back(unit);
  std::ranges::sort(units, {}, [&](double unit) {
    return std::abs(std::log(scene.with_unit(unit).usual_m / ordinary_scene_m));
  });
  return units;
}

bool is_centred_in(const Camera& camera, Size size) {
  const Vec2 meant = size_about(camera);
  return std::abs(meant.x / size.width - 1) < 0.12F && std::abs(meant.y / size.height - 1) < 0.12F;
}

std::optional<std::string> lens_complaint(const Camera& camera, bool has_stated_size) {
  const auto [width, height] = camera.size;
  const float shortest = std::min(camera.fx, std::abs(camera.fy));
  const float longest = std::max(camera.fx, std::abs(camera.fy));
  if (width > 20 * camera.fx || height > 20 * std::abs(camera.fy))
    return "give a view of nearly 180 degrees, as if the focal length were not in pixels";
  if (shortest > 200.0F * std::max(width, height))
    return "give a view of a fraction of a degree, as if the focal length were not in pixels";

  const Vec2 meant = size_about(camera);
  const float across = meant.x / width, down = meant.y / height;
  const bool is_outside = std::min(across, down) < 0 || std::max(across, down) > 2;
  if (!is_outside && has_stated_size) return std::nullopt;
  const bool is_scaled = std::min(across, down) > 1.25F ||
                         (std::max(across, down) < 0.8F && std::min(across, down) > 0.05F);
  if (is_scaled)
    return fmt::format(
        "seem to be for images of about {:.0f}x{:.0f}, unless these {}x{} ones are cropped",
        meant.x, meant.y, width, height);
  if (is_outside)
    return fmt::format("have their principal point off the {}x{} image, as only a crop has", width,
                       height);
  if (longest > 1.25F * shortest && (std::abs(across - 1) > 0.25F || std::abs(down - 1) > 0.25F))
    return "have unequal focal lengths and are off centre, as if not in the order fx, fy, cx, cy";
  if (std::max(across, down) < 0.8F) return "have their principal point in a corner of the image";
  return std::nullopt;
}

}  // namespace depthscope
