#include "calibration/floor.h"

#include <algorithm>

#include "core/plane_fitter.h"

namespace depthscope::calibration {
namespace {

constexpr float least_floor_share = 0.04F;  // of all that is seen
constexpr float floor_thickness = 0.01F;    // of the usual depth
constexpr size_t floor_guesses = 200;

std::vector<track::Facet> facets_in_rig(std::span<const Sight> sights,
                                        std::span<const Placement> placements) {
  std::vector<track::Facet> facets;
  for (size_t camera = 0; camera < sights.size(); ++camera) {
    const track::Keyframe& key = sights[camera].key;
    const std::optional<Pose>& pose = placements[camera].pose;
    if (!pose || key.is_empty()) continue;
    for (const auto& [place, normal] : key.level[std::min(1, key.levels - 1)].facets.points)
      facets.push_back({pose->apply(place), unit(pose->rotate(normal))});
  }
  return facets;
}

// Grows a plane from one facet, and gives how many lie on it.
size_t grow(std::span<const track::Facet> facets, float thickness_m, FlatPlane& plane) {
  size_t count = 0;
  for (const float reach : {4.0F, 2.0F, 1.0F}) {
    PlaneFitter fitter;
    count = 0;
    for (const auto& [place, normal] : facets) {
      if (std::abs(plane.distance_to(place)) > reach * thickness_m ||
          dot(normal, plane.normal) < 0.85F)
        continue;
      fitter.add(place);
      ++count;
    }
    const std::optional<PlaneFit> fit = fitter.fit();
    if (!fit) return 0;
    plane = fit->plane;
  }
  return count;
}

}  // namespace

std::optional<Pose> levelling(std::span<const Sight> sights,
                              std::span<const Placement> placements) {
  const std::vector<track::Facet> facets = facets_in_rig(sights, placements);
  const float thickness_m = floor_thickness * sights[0].key.usual_depth_m;
  std::vector<std::pair<float, FlatPlane>> planes;  // by size, and by how level they are
  for (size_t i = 0; i < facets.size(); i += facets.size() / floor_guesses + 1) {
    FlatPlane plane{facets[i].normal, dot(facets[i].normal, facets[i].place)};
    if (plane.normal.y < 0.5F) continue;
    const size_t count = grow(facets, thickness_m, plane);
    if (count >= least_floor_share * facets.size() && plane.normal.y >= 0.5F)
      planes.emplace_back(count * plane.normal.y, plane);
  }
  if (planes.empty()) return std::nullopt;
  std::ranges::stable_sort(planes, std::greater(), &std::pair<float, FlatPlane>::first);
  FlatPlane floor = planes[0].second;
  // That may be a table.
  for (const auto& [size, plane] : planes)
    if (dot(plane.normal, floor.normal) > 0.999F && plane.offset_m > floor.offset_m + 0.2F)
      floor = plane;
  const Vec3 down = floor.normal, right = unit(cross(down, {0, 0, 1}));
  return Pose{right, down, cross(right, down), {0, -floor.offset_m, 0}};
}

}  // namespace depthscope::calibration
