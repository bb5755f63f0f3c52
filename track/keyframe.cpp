#include "track/keyframe.h"

#include <algorithm>
#include <cmath>

namespace depthscope::track {
namespace {

constexpr std::array<size_t, most_levels> facet_budget{3100, 1300, 1300, 1300};
constexpr std::array<size_t, most_levels> mark_budget{most_points, 2400, 1300, 1300};
constexpr size_t fewest_facets = 50;
constexpr float roughest = 0.02F;         // a facet's RMS departure from flat, over its nearness
constexpr float faintest_slope = 2;       // levels a pixel; below it is noise
constexpr float sharp_slope = 16;         // levels a pixel
constexpr float least_firmness = 0.004F;  // the share of the weakest motion that can be seen

// The side of the cells that cover a layer with no more than `budget` of them.
int cell_side(Size size, size_t budget) {
  int side = 1;
  while (Size{size.width / side, size.height / side}.area() > budget) ++side;
  return side;
}

template <class Point>
void fill_cells(Points<Point>& found, Size size, size_t budget, const auto& visit) {
  found.points.clear(), found.slopes.clear();
  const int side = cell_side(size, budget);
  for (int y = 0; y + side <= size.height; y += side)
    for (int x = 0; x + side <= size.width; x += side) visit(x, y, side);
}

bool has_margin(const Layer& layer, int x, int y, int margin) {
  const Size size = layer.camera.size;
  return x >= margin && y >= margin && x < size.width - margin && y < size.height - margin;
}

// NaN where the lens model has no inverse.
Vec3 point_at(const Layer& nearness, int x, int y) {
  return nearness.camera.unproject({static_cast<float>(x), static_cast<float>(y)},
                                   1 / *nearness.at(x, y));
}

// Fits a plane to the pixels within `reach`.
void add_facet(const Layer& nearness, int x, int y, int reach, Points<Facet>& facets) {
  if (!has_margin(nearness, x, y, reach)) return;
  const float centre = *nearness.at(x, y);
  float sum = 0, squares = 0, across = 0, down = 0, spread = 0;
  for (int j = -reach; j <= reach; ++j) {
    for (int i = -reach; i <= reach; ++i) {
      const float value = *nearness.at(x + i, y + j), step = value - centre;
      if (value == 0) return;
      sum += step, squares += step * step, across += i * step, down += j * step, spread += i * i;
    }
  }
  const auto count = static_cast<float>((2 * reach + 1) * (2 * reach + 1));
  const float unexplained = squares - sum * sum / count - (across * across + down * down) / spread;
  const Vec3 place = point_at(nearness, x, y);
  if (unexplained > count * roughest * roughest * centre * centre || std::isnan(place.x)) return;
  const float by_x = across / spread * nearness.camera.fx,
              by_y = down / spread * nearness.camera.fy;
  const Vec3 plane{by_x, by_y, (1 - by_x * place.x - by_y * place.y) * centre};
  // A slanted surface's depth is less sure: this measures mostly along its normal.
  const Vec3 normal = plane * (centre / std::sqrt(1 + dot(plane, plane) / (centre * centre)));
  facets.points.push_back({place, normal});
  facets.slopes.push_back(slopes_of(place, normal));
}

// Whether no edge or hole is next to it, where what is seen changes with the viewpoint.
bool is_inside_surface(const Layer& nearness, int x, int y) {
  if (!has_margin(nearness, x, y, 1)) return false;
  const float centre = *nearness.at(x, y);
  const auto is_level = [&](int i, int j) {
    return std::abs(*nearness.at(x + i, y + j) - centre) < 0.1F * centre;
  };
  return is_level(-1, 0) && is_level(1, 0) && is_level(0, -1) && is_level(0, 1);
}

// Takes the steepest of four pixels in a cell.
void add_mark(const Layer& nearness, const Layer& brightness, const Pose& to_color, int left,
              int top, int side, Points<Mark>& marks) {
  Vec3 place;
  float steepest = 0;
  for (int corner = 0; corner < (side > 1 ? 4 : 1); ++corner) {
    const int x = left + corner % 2 * (side / 2), y = top + corner / 2 * (side / 2);
    if (!is_inside_surface(nearness, x, y)) continue;
    const Vec3 point = point_at(nearness, x, y), seen = to_color.apply(point);
    const Vec2 pixel = brightness.project(seen);
    if (!(seen.z > 0) || !brightness.surrounds(pixel, 2)) continue;
    const float* at =
        brightness.at(static_cast<int>(pixel.x + 0.5F), static_cast<int>(pixel.y + 0.5F));
    const int row = brightness.camera.size.width;
    const float slope = std::abs(at[1] - at[-1]) + std::abs(at[row] - at[-row]);
    if (slope > steepest) steepest = slope, place = point;
  }
  if (steepest < 2 * faintest_slope) return;
  const auto [level, rising, slope] = shading_at(brightness, to_color, place);
  const float weight = 1 / std::sqrt(1 + slope * slope / (sharp_slope * sharp_slope));
  marks.points.push_back({place, level, weight});
  marks.slopes.push_back(slopes_of(place, rising * -weight));
}

Equations displacement_of(const std::vector<Facet>& facets) {
  const size_t stride = facets.size() / 64 + 1, count = divide_up(facets.size(), stride);
  Equations sum;
  for (size_t i = 0; i < facets.size(); i += stride) {
    const Vec3 place = facets[i].place;
    for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}})
      sum.add(slopes_of(place, axis), 1 / (dot(place, place) * static_cast<float>(count)));
  }
  return sum;
}

float median_depth(const std::vector<Facet>& facets) {
  std::array<float, 127> depths;
  for (size_t i = 0; i < depths.size(); ++i)
    depths[i] = facets[i * facets.size() / depths.size()].place.z;
  std::ranges::nth_element(depths, depths.begin() + depths.size() / 2);
  return depths[depths.size() / 2];
}

// Each point counts alike, however steep it is.
template <class Point>
void add_directions(const Points<Point>& found, float weight, Equations& sum) {
  for (size_t i = 0; i < found.points.size(); ++i) {
    const Slopes& slopes = found.slopes[i];
    const Vec3 place = found.points[i].place, direction{slopes[0], slopes[1], slopes[2]};
    const float size = dot(place, place) * dot(direction, direction);
    if (size > 0) sum.add(slopes, weight / size);
  }
}

}  // namespace

Shading shading_at(const Layer& brightness, const Pose& to_color, Vec3 place) {
  const Vec3 seen = to_color.apply(place);
  const Vec2 pixel = brightness.project(seen);
  const auto level = [&](float i, float j) {
    return Corners(brightness, {pixel.x + i, pixel.y + j}).blend();
  };
  const float across = (level(1, 0) - level(-1, 0)) / 2, down = (level(0, 1) - level(0, -1)) / 2;
  const float by_x = across * brightness.camera.fx / seen.z;
  const float by_y = down * brightness.camera.fy / seen.z;
  return {level(0, 0),
          to_color.row_x * by_x + to_color.row_y * by_y -
              to_color.row_z * ((by_x * seen.x + by_y * seen.y) / seen.z),
          std::sqrt(across * across + down * down)};
}

bool sees_every_motion(const Points<Facet>& facets, const Points<Mark>& marks) {
  const float weight = 1 / static_cast<float>(facets.points.size());
  Equations seen;
  add_directions(facets, weight, seen);
  add_directions(marks, weight, seen);
  seen.add(displacement_of(facets.points), -least_firmness);
  return seen.solve().has_value();
}

Keyframe::Keyframe() {
  for (int index = 0; index < most_levels; ++index) {
    auto& [facets, marks, displacement] = level[index];
    facets.points.reserve(facet_budget[index]), facets.slopes.reserve(facet_budget[index]);
    marks.points.reserve(mark_budget[index]), marks.slopes.reserve(mark_budget[index]);
  }
}

void Keyframe::build(const Pyramid& frame, const Pose& to_color) {
  levels = frame.levels;
  for (int index = 0; index < levels; ++index) {
    const Layer& nearness = frame.nearness[index];
    const Size size = nearness.camera.size;
    auto& [facets, marks, displacement] = level[index];
    const int reach = size.width > 100 ? 2 : 1;
    fill_cells(facets, size, facet_budget[index], [&](int x, int y, int side) {
      add_facet(nearness, x + side / 2, y + side / 2, reach, level[index].facets);
    });
    fill_cells(marks, size, mark_budget[index], [&](int x, int y, int side) {
      if (frame.has_brightness)
        add_mark(nearness, frame.brightness[index], to_color, x, y, side, level[index].marks);
    });
    displacement = displacement_of(facets.points);
  }
  if (!is_empty()) usual_depth_m = median_depth(level[0].facets.points);
  is_firm = !is_empty() && sees_every_motion(level[levels - 1].facets, level[levels - 1].marks);
}

bool Keyframe::is_empty() const {
  return levels == 0 || level[0].facets.points.size() < fewest_facets;
}

float Keyframe::angle_moved(const Pose& motion) const {
  const std::vector<Facet>& facets = level[0].facets.points;
  float squares = 0, count = 0;
  for (size_t i = 0; i < facets.size(); i += 7, ++count) {
    const Vec3 place = facets[i].place, moved = motion.apply(place) - place;
    squares += dot(moved, moved) / dot(place, place);
  }
  return std::sqrt(squares / count);
}

size_t Keyframe::bytes() const {
  size_t total = 0;
  for (const auto& [facets, marks, displacement] : level)
    total += facets.points.capacity() * (sizeof(Facet) + sizeof(Slopes)) +
             marks.points.capacity() * (sizeof(Mark) + sizeof(Slopes));
  return total;
}

}  // namespace depthscope::track
