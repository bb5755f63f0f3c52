#include "engine/measure.h"

#include <utility>

namespace depthscope {

std::optional<Vec3> probe(const PlaneView& depth, const Camera& camera, Pixel pixel) {
  const View<float> metres = depth.as<float>();
  if (!metres.contains(pixel.x, pixel.y)) return std::nullopt;
  const Vec3 point = camera.unproject({static_cast<float>(pixel.x), static_cast<float>(pixel.y)},
                                      metres.at(pixel.x, pixel.y));
  return point.z > 0 && !std::isnan(point.x) ? std::optional(point) : std::nullopt;
}

std::vector<ProfileSample> depth_profile(const PlaneView& depth, const Camera& camera, Pixel from,
                                         Pixel to) {
  const int across = to.x - from.x, down = to.y - from.y;
  const int steps = std::max(std::abs(across), std::abs(down));
  std::vector<ProfileSample> samples;
  for (int step = 0; step <= steps; ++step) {
    const double share = static_cast<double>(step) / std::max(steps, 1);
    const Pixel pixel{from.x + static_cast<int>(std::lround(across * share)),
                      from.y + static_cast<int>(std::lround(down * share))};
    samples.push_back(
        {pixel, static_cast<float>(share * std::hypot(across, down)), probe(depth, camera, pixel)});
  }
  return samples;
}

RegionFigures measure_region(const PlaneView& depth, const Camera& camera, const Rect& region) {
  const Rect part = overlap(region, {0, 0, depth.size});
  RegionFigures figures{.pixels = static_cast<int64_t>(part.size.area())};
  PlaneFitter fitter;
  double total = 0;
  for (int y = part.y; y < part.bottom(); ++y) {
    for (int x = part.x; x < part.right(); ++x) {
      const float metres = depth.as<float>().at(x, y);
      if (!(metres > 0)) continue;
      ++figures.readings;
      total += metres;
      if (const auto point = probe(depth, camera, {x, y})) fitter.add(*point);
    }
  }
  if (figures.readings > 0) figures.mean_depth_m = total / figures.readings;
  // One row or column of pixels lies in a plane through the camera, however noisy it is.
  if (part.size.width > 1 && part.size.height > 1) figures.fit = fitter.fit();
  return figures;
}

Rect matching_region(const Rect& region, const Camera& from, const Camera& to, float depth_m) {
  if (from == to) return region;
  if (region == Rect{0, 0, from.size}) return {0, 0, to.size};
  const Pose between = to.to_rig.inverse() * from.to_rig;
  // The middles of the edges, which unlike the corners any lens has a ray for.
  const float left = region.x - 0.5F, top = region.y - 0.5F;
  const float width = region.size.width, height = region.size.height;
  Vec2 low{INFINITY, INFINITY}, high{-INFINITY, -INFINITY};
  for (const Vec2 share : {Vec2{0, 0.5F}, Vec2{1, 0.5F}, Vec2{0.5F, 0}, Vec2{0.5F, 1}}) {
    const Vec3 point =
        between.apply(from.unproject({left + share.x * width, top + share.y * height}, depth_m));
    if (!(point.z > 0)) return {};
    const Vec2 at = to.project(point);
    low = {std::min(low.x, at.x), std::min(low.y, at.y)};
    high = {std::max(high.x, at.x), std::max(high.y, at.y)};
  }
  const auto edge = [](float at, int side) {
    return static_cast<int>(std::lround(std::clamp<float>(at + 0.5F, 0, side)));
  };
  const int x = edge(low.x, to.size.width), y = edge(low.y, to.size.height);
  return {x, y, {edge(high.x, to.size.width) - x, edge(high.y, to.size.height) - y}};
}

std::optional<double> TemporalNoise::add(const PlaneView& depth, const Rect& region) {
  const Rect part = overlap(region, {0, 0, depth.size});
  if (part != region_) {
    region_ = part;
    frames_ = 0;
    pixels_.assign(part.size.area(), {});
  }
  ++frames_;
  double changes = 0;
  int64_t pairs = 0;
  History* pixel = pixels_.data();
  for (int y = part.y; y < part.bottom(); ++y) {
    for (int x = part.x; x < part.right(); ++x, ++pixel) {
      const float metres = depth.as<float>().at(x, y);
      const double last = std::exchange(pixel->last, metres);
      if (!(metres > 0)) continue;
      if (last > 0) {
        changes += (metres - last) * (metres - last);
        ++pairs;
      }
      const double surprise = metres - pixel->mean;  // Welford's update
      pixel->mean += surprise / ++pixel->readings;
      pixel->squares += surprise * (metres - pixel->mean);
    }
  }
  return pairs > 0 ? std::optional(std::sqrt(changes / pairs)) : std::nullopt;
}

std::optional<TemporalNoise::Figures> TemporalNoise::figures() const {
  std::vector<float> variances;
  double squares = 0, freedom = 0;
  for (const History& pixel : pixels_) {
    if (pixel.readings < 2) continue;
    squares += pixel.squares;
    freedom += pixel.readings - 1;
    variances.push_back(pixel.squares / (pixel.readings - 1));
  }
  if (variances.empty()) return std::nullopt;
  const auto middle = variances.begin() + std::ssize(variances) / 2;
  std::ranges::nth_element(variances, middle);
  return Figures{std::sqrt(squares / freedom), std::sqrt(*middle)};
}

}  // namespace depthscope
