#include "render/survey.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace depthscope::render {
namespace {

// Calls visit(x, y, value) on a grid of about `across` samples along the longer side.
template <class Visit>
void sample(const PlaneView& plane, int across, const Visit& visit) {
  const View<float> values = plane.as<float>();
  const int step = std::max(1, std::max(values.width, values.height) / across);
  for (int y = 0; y < values.height; y += step) {
    for (int x = 0; x < values.width; x += step) visit(x, y, values.at(x, y));
  }
}

// A subject that was cut out fills little of its plane, and a coarse grid would miss its edges.
int samples_across(const PlaneView& depth) {
  constexpr int coarse = 64;
  int all = 0, read = 0;
  sample(depth, coarse, [&](int /*x*/, int /*y*/, float metres) {
    ++all;
    read += metres > 0;
  });
  return coarse * (read * 16 < all ? 4 : read * 4 < all ? 2 : 1);
}

float share_of(std::span<const float> sorted, float share) {
  return sorted[std::lround(share * (sorted.size() - 1))];
}

Range range_of(std::span<const float> sorted) {
  const float low = share_of(sorted, 0.01F), high = share_of(sorted, 0.98F);
  const float step = round_step(std::max({(high - low) / 10, high / 50, 1e-6F}));
  return {std::floor(low / step) * step, (std::floor(high / step) + 1) * step};
}

}  // namespace

float percentile(std::vector<float>& values, float share) {
  const auto position = values.begin() + std::lround(share * (values.size() - 1));
  std::nth_element(values.begin(), position, values.end());
  return *position;
}

void DepthSurvey::add(const DepthSurvey& other) {
  if (other.readings.empty()) return;
  other_cameras.push_back(other.camera_to_world);
  points.insert(points.end(), other.points.begin(), other.points.end());
  const auto added = readings.insert(readings.end(), other.readings.begin(), other.readings.end());
  std::ranges::inplace_merge(readings, added);
  range = range_of(readings);
}

Quantiles DepthSurvey::quantiles() const {
  Quantiles depths{};
  for (size_t i = 0; i < depths.size() && !readings.empty(); ++i)
    depths[i] = share_of(readings, i / (depths.size() - 1.0F));
  return depths;
}

std::vector<Vec3> DepthSurvey::extent() const {
  std::vector<Vec3> all = points;
  all.insert(all.end(), expected.begin(), expected.end());
  return all;
}

DepthSurvey survey_depth(const PlaneView& depth, const Camera& camera) {
  DepthSurvey survey{.camera_to_world = camera.to_rig};
  std::vector<float>& readings = survey.readings;
  sample(depth, samples_across(depth), [&](int x, int y, float metres) {
    const Vec3 point = camera.unproject({static_cast<float>(x), static_cast<float>(y)}, metres);
    if (!(metres > 0 && std::isfinite(dot(point, point)))) return;
    readings.push_back(metres);
    survey.points.push_back(point);
  });
  if (readings.empty()) return survey;

  std::ranges::sort(readings);
  survey.range = range_of(readings);
  std::erase_if(survey.points, [&](Vec3 point) { return point.z > survey.range.high; });
  for (Vec3& point : survey.points) point = camera.to_rig.apply(point);
  return survey;
}

Range survey_field(const PlaneView& field) {
  float largest = 0;
  sample(field, 160, [&](int /*x*/, int /*y*/, float value) {
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  });
  if (largest < 1e-6F) return {-1, 1};
  const float step = round_step(largest / 4);
  const float reach = std::ceil(largest / step) * step;
  return {-reach, reach};
}

std::optional<Range> survey_brightness(const PlaneView& field) {
  std::vector<float> lit;
  sample(field, 160, [&](int /*x*/, int /*y*/, float value) {
    if (value > 1e-20F && std::isfinite(value)) lit.push_back(value);
  });
  if (lit.empty()) return std::nullopt;
  // A camera's own lamp makes a near thing a hundred times as bright as the room.
  const float median = percentile(lit, 0.5F);
  const float bright = std::min(percentile(lit, 0.99F), 6 * median), step = round_step(bright / 8);
  // A scale that ends at 2 or at 255 keeps that end.
  return Range{0, std::min(std::ceil(bright / step) * step, std::ranges::max(lit))};
}

}  // namespace depthscope::render
