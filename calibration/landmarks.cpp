#include "calibration/landmarks.h"

#include <algorithm>
#include <complex>
#include <map>

#include "core/parallel.h"
#include "core/plane_fitter.h"

namespace depthscope::calibration {
namespace {

constexpr float spacing_share = 0.022F;  // of the usual depth
constexpr size_t most_landmarks = 5000;
constexpr std::array ring_edges{1.2F, 2.2F, 3.3F, 4.6F};  // in spacings
constexpr float normal_reach = 2.2F;

// The mean of what falls in one cube.
struct Cell {
  Vec3 place, color, normal;
  float count = 0;
};

std::optional<Vec3> color_at(const StreamImage& image, Vec3 point) {
  const Vec2 at = image.camera.project(point);
  const Size size = image.camera.size;
  if (!(point.z > 0 && at.x >= 0 && at.y >= 0 && at.x <= size.width - 1 && at.y <= size.height - 1))
    return std::nullopt;
  const auto* pixel = reinterpret_cast<const uint8_t*>(image.pixels.row(std::lround(at.y))) +
                      std::lround(at.x) * image.pixels.format.pixel_bytes();
  return Vec3{1.0F * pixel[0], 1.0F * pixel[1], 1.0F * pixel[2]};
}

std::vector<Cell> cells_of(const Sight& sight, float spacing_m, bool with_color) {
  const track::Layer& nearness = sight.pyramid.nearness[0];
  std::map<std::array<float, 3>, Cell> sums;
  for (int y = 0; sight.pyramid.levels > 0 && y < nearness.camera.size.height; ++y) {
    for (int x = 0; x < nearness.camera.size.width; ++x) {
      if (*nearness.at(x, y) == 0) continue;
      const Vec3 place = nearness.camera.unproject({1.0F * x, 1.0F * y}, 1 / *nearness.at(x, y));
      const std::optional<Vec3> color =
          with_color
              ? color_at(*sight.frame.find("color"), sight.pyramid.depth_to_color.apply(place))
              : Vec3{};
      if (!color || std::isnan(place.x)) continue;
      const Vec3 at = place * (1 / spacing_m);
      Cell& sum = sums[{std::floor(at.x), std::floor(at.y), std::floor(at.z)}];
      sum = {sum.place + place, sum.color + *color, {}, sum.count + 1};
    }
  }
  std::vector<Cell> cells;
  for (const auto& [key, sum] : sums)
    if (sum.count >= 3) cells.push_back({sum.place * (1 / sum.count), sum.color * (1 / sum.count)});
  return cells;
}

// They are in order of x, give or take a spacing.
void visit_near(const std::vector<Cell>& cells, Vec3 place, float reach, float spacing_m,
                const auto& visit) {
  const float reach_m = reach * spacing_m, first = std::floor((place.x - reach_m) / spacing_m);
  auto cell = std::ranges::partition_point(
      cells, [&](const Cell& one) { return std::floor(one.place.x / spacing_m) < first; });
  for (; cell != cells.end() && cell->place.x < place.x + reach_m + spacing_m; ++cell)
    if (const Vec3 offset = cell->place - place; dot(offset, offset) < reach_m * reach_m)
      visit(*cell);
}

void find_normals(std::vector<Cell>& cells, float spacing_m) {
  for (Cell& cell : cells) {
    PlaneFitter fitter;
    visit_near(cells, cell.place, normal_reach, spacing_m,
               [&](const Cell& near) { fitter.add(near.place); });
    if (const std::optional<PlaneFit> fit = fitter.fit()) cell.normal = fit->plane.normal;
  }
  std::erase_if(cells, [](const Cell& cell) { return cell.normal == Vec3{}; });
}

// Means over rings about the normal, and the sizes of their first waves, neither of which a turn
// about the normal changes.
Landmark describe(const std::vector<Cell>& cells, const Cell& centre, float spacing_m) {
  struct Ring {
    float count = 1e-3F, height = 0, facing = 0;
    Vec3 color;
    std::complex<float> light_once, light_twice, height_twice;
  };
  const auto light_of = [](Vec3 color) { return (color.x + color.y + color.z) / 3; };
  const auto visit = [&](const auto& each) {
    visit_near(cells, centre.place, ring_edges.back(), spacing_m, each);
  };
  float light = 0, count = 0;
  visit([&](const Cell& cell) { light += light_of(cell.color), ++count; });
  const float exposure = 1 / (light / count + 10);
  const Vec3 normal = centre.normal;
  const Vec3 across =
      unit(cross(normal, std::abs(normal.x) < 0.7F ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
  const Vec3 along = cross(normal, across);
  std::array<Ring, ring_edges.size()> rings;
  visit([&](const Cell& cell) {
    const Vec3 offset = (cell.place - centre.place) * (1 / spacing_m);
    Ring& ring = rings[std::lower_bound(ring_edges.begin(), ring_edges.end() - 1, length(offset)) -
                       ring_edges.begin()];
    std::complex<float> way{dot(offset, across), dot(offset, along)};
    way /= std::sqrt(std::norm(way) + 0.1F);
    const float height = dot(offset, normal);
    const float brighter = (light_of(cell.color) - light / count) * exposure;
    ++ring.count;
    ring.height += height, ring.facing += dot(cell.normal, normal);
    ring.color = ring.color + cell.color * exposure;
    ring.light_once += way * brighter, ring.light_twice += way * way * brighter;
    ring.height_twice += way * way * height;
  });
  Landmark landmark{centre.place, normal};
  auto* trait = landmark.traits.data();
  for (const Ring& ring : rings) {
    const float grey = light_of(ring.color);
    for (const float sum :
         {grey, ring.color.x - grey, ring.color.z - grey, ring.height, ring.facing,
          std::abs(ring.light_once), std::abs(ring.light_twice), std::abs(ring.height_twice)})
      *trait++ = sum / ring.count;
  }
  return landmark;
}

void even_out_traits(std::vector<std::vector<Landmark>>& cameras) {
  for (size_t trait = 0; trait < Landmark{}.traits.size(); ++trait) {
    double count = 0, sum = 0, squares = 0;
    for (const std::vector<Landmark>& own : cameras)
      for (const Landmark& one : own)
        ++count, sum += one.traits[trait], squares += one.traits[trait] * one.traits[trait];
    const double scale = 1 / std::sqrt(std::max((squares - sum * sum / count) / count, 1e-6));
    for (std::vector<Landmark>& own : cameras)
      for (Landmark& one : own) one.traits[trait] *= static_cast<float>(scale);
  }
}

}  // namespace

Landmarks find_landmarks(std::span<const Sight> sights) {
  const int count = static_cast<int>(sights.size());
  const bool with_color =
      std::ranges::all_of(sights, [](const Sight& one) { return one.pyramid.has_brightness; });
  Landmarks found{0, std::vector<std::vector<Landmark>>(count)};
  for (const Sight& sight : sights)
    found.spacing_m += spacing_share * sight.key.usual_depth_m / count;
  std::vector<std::vector<Cell>> cells(count);
  for (;; found.spacing_m *= 1.25F) {
    parallel_for(count, [&](int i, int /*worker*/) {
      cells[i] = cells_of(sights[i], found.spacing_m, with_color);
    });
    if (std::ranges::all_of(cells, [](const auto& own) { return own.size() <= most_landmarks; }))
      break;
  }
  parallel_for(count, [&](int i, int /*worker*/) {
    find_normals(cells[i], found.spacing_m);
    for (const Cell& cell : cells[i])
      found.of_camera[i].push_back(describe(cells[i], cell, found.spacing_m));
  });
  even_out_traits(found.of_camera);
  return found;
}

}  // namespace depthscope::calibration
