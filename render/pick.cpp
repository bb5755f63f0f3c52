#include "render/pick.h"

#include <cmath>

#include "core/parallel.h"

namespace depthscope::render {
namespace {

struct Candidate {
  float miss = INFINITY;  // pixels from the cursor to the reading's edge; 0 where it is covered
  float distance = INFINITY;
  Pick pick;

  void keep_better(const Candidate& other) {
    if (std::tie(other.miss, other.distance) < std::tie(miss, distance)) *this = other;
  }
};

}  // namespace

std::optional<Pick> pick(const CloudDrawing& cloud, std::span<const HostDepth> layers,
                         Vec2 on_canvas, float reach_pixels) {
  const Camera& eye = cloud.eye;
  const float ray_limit_squared = eye.is_distorted() ? eye.ray_limit_squared() : INFINITY;
  const Vec2 cursor{on_canvas.x - cloud.area.x - 0.5F, on_canvas.y - cloud.area.y - 0.5F};
  Candidate best;
  for (size_t layer = 0; layer < layers.size(); ++layer) {
    const View<float> depth = layers[layer].pixels.as<float>();
    const Camera& camera = layers[layer].camera;
    const Pose to_eye = eye.to_rig.inverse() * camera.to_rig;
    const float spread = 0.5F * eye.fx / std::abs(camera.fx);
    std::vector<Candidate> rows(depth.height);
    parallel_for(depth.height, [&](int y, int /*worker*/) {
      for (int x = 0; x < depth.width; ++x) {
        if (!(depth.at(x, y) > 0)) continue;
        const Vec3 point =
            camera.unproject({static_cast<float>(x), static_cast<float>(y)}, depth.at(x, y));
        const Vec3 seen = to_eye.apply(point);
        if (!(seen.z > 0) ||
            seen.x * seen.x + seen.y * seen.y > ray_limit_squared * seen.z * seen.z)
          continue;
        const Vec2 at = eye.project(seen);
        const float off = std::max(std::abs(at.x - cursor.x), std::abs(at.y - cursor.y));
        const float miss = std::max(0.0F, off - std::max(0.5F, spread * point.z / seen.z));
        if (miss <= reach_pixels)
          rows[y].keep_better({miss, seen.z, {camera.to_rig.apply(point), layer, {x, y}}});
      }
    });
    for (const Candidate& row : rows) best.keep_better(row);
  }
  return best.miss <= reach_pixels ? std::optional(best.pick) : std::nullopt;
}

}  // namespace depthscope::render
