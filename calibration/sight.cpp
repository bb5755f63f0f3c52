#include "calibration/sight.h"

#include <algorithm>

#include "core/length.h"
#include "track/moments.h"

namespace depthscope::calibration {
namespace {

constexpr float on_surface = 0.025F, well_in_front = 0.08F;  // shares of the distance
constexpr float least_facing = 0.2F;  // the cosine past which a surface is seen edge on
constexpr size_t fewest_marks = 60;

// The share by which the surface that `nearness` has lies beyond a point. None at a hole or an
// edge.
std::optional<float> beyond(const track::Layer& nearness, Vec3 point) {
  const Vec2 pixel = nearness.project(point);
  if (!(point.z > 0) || !nearness.surrounds(pixel)) return std::nullopt;
  const track::Corners corners(nearness, pixel);
  if (corners.least() <= 0.9F * corners.most()) return std::nullopt;
  return 1 / (corners.blend() * point.z) - 1;
}

std::optional<float> likeness_of(const std::vector<track::Mark>& marks, const Sight& other,
                                 const Pose& to_other) {
  if (!other.pyramid.has_brightness || marks.size() < fewest_marks) return std::nullopt;
  const track::Layer& brightness = other.pyramid.brightness[0];
  const Pose to_color = other.pyramid.depth_to_color * to_other;
  track::Moments moments;
  for (const track::Mark& mark : marks) {
    const Vec3 point = to_color.apply(mark.place);
    if (const Vec2 pixel = brightness.project(point); point.z > 0 && brightness.surrounds(pixel))
      moments.add(mark.brightness, track::Corners(brightness, pixel).blend(), 1);
  }
  return moments.have_contrast() ? std::optional(moments.correlation()) : std::nullopt;
}

}  // namespace

Sight::Sight(Frame still) : frame(std::move(still)) {
  pyramid.build(frame);
  key.build(pyramid, pyramid.depth_to_color);
}

void keep_shared(const Sight& first, const Sight& other, const Pose& to_other, int level,
                 float reach, track::Keyframe::Level& shared) {
  const auto& [facets, marks, displacement] = first.key.level[level];
  const auto is_shared = [&](Vec3 place) {
    const auto share = beyond(other.pyramid.nearness[0], to_other.apply(place));
    return share && std::abs(*share) <= reach * on_surface;
  };
  const Vec3 eye = to_other.inverse().translation;
  shared = {.displacement = displacement};
  for (size_t i = 0; i < facets.points.size(); ++i) {
    const auto& [place, normal] = facets.points[i];
    if (!is_shared(place) || dot(unit(place - eye), unit(normal)) < least_facing) continue;
    shared.facets.points.push_back(facets.points[i]);
    shared.facets.slopes.push_back(facets.slopes[i]);
  }
  if (!other.pyramid.has_brightness) return;
  const track::Layer& brightness = other.pyramid.brightness[level];
  const Pose to_color = other.pyramid.depth_to_color * to_other;
  for (const track::Mark& mark : marks.points) {
    const Vec3 seen = to_color.apply(mark.place);
    if (!is_shared(mark.place) || !(seen.z > 0) ||
        !brightness.surrounds(brightness.project(seen), 2))
      continue;
    // From far apart, the other's own picture says best how a mark changes.
    const Vec3 rising = track::shading_at(brightness, to_color, mark.place).rising;
    shared.marks.points.push_back(mark);
    shared.marks.slopes.push_back(track::slopes_of(mark.place, rising * -mark.weight));
  }
}

Overlay overlay(const Sight& first, const Sight& other, const Pose& to_other) {
  if (first.key.is_empty() || other.key.is_empty()) return {};
  const std::vector<track::Facet>& facets = first.key.level[0].facets.points;
  const Vec3 eye = to_other.inverse().translation;
  std::vector<float> distances;
  float in_front = 0;
  for (const auto& [place, normal] : facets) {
    const auto share = beyond(other.pyramid.nearness[0], to_other.apply(place));
    const float facing = dot(place - eye, unit(normal));  // the eye's height over the surface
    if (share && *share > well_in_front) ++in_front;
    if (share && std::abs(*share) <= on_surface && facing > 0)
      distances.push_back(std::abs(*share) * facing);
  }
  const auto count = static_cast<float>(facets.size());
  Overlay found{distances.size() / count, in_front / count};
  if (distances.empty()) return found;
  std::ranges::nth_element(distances, distances.begin() + std::ssize(distances) / 2);
  found.residual_m = distances[distances.size() / 2];
  track::Keyframe::Level shared;
  keep_shared(first, other, to_other, 0, 1, shared);
  found.likeness = likeness_of(shared.marks.points, other, to_other);
  keep_shared(first, other, to_other, std::min(first.key.levels, other.key.levels) - 1, 1, shared);
  if (!found.likeness) shared.marks = {};
  found.is_firm = track::sees_every_motion(shared.facets, shared.marks);
  return found;
}

}  // namespace depthscope::calibration
