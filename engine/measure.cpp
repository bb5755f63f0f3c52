#include "engine/measure.h"

#include <bit>
#include <numeric>
#include <utility>

#include "core/passes/follow.h"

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

void TemporalNoise::follow(const PlaneView& depth, const Camera& camera, const Motion& motion) {
  // A path drifts, which over longer would count as noise.
  constexpr uint32_t longest_mean = 15;
  constexpr double uncovered = 0.05;  // a change, over the depth, that is another surface
  Camera window = camera;
  window.size = region_.size, window.cx -= region_.x, window.cy -= region_.y;
  const Follow follow = Follow::of(window);
  const Pose to_last = follow.to_last(motion);
  const auto [width, height] = region_.size;
  const View<const History> before{pixels_.data(), width, height, width};
  carried_.assign(pixels_.size(), {});
  for (int y = 0; y < height && motion.movement == Movement::moved; ++y) {
    for (int x = 0; x < width; ++x) {
      const std::optional<Vec3> point = probe(depth, camera, {region_.x + x, region_.y + y});
      const Follow::Origin from = point ? follow.origin(to_last, *point) : Follow::Origin{};
      History pixel = from.nearest(before);
      if (pixel.readings == 0) continue;
      const History *upper = &before.at(from.x, from.y), *lower = upper + width;
      const std::array corners{upper, upper + 1, lower, lower + 1};
      const auto is_same_surface = [&](const History* corner) {
        return corner->last > 0 &&
               std::abs(corner->mean * from.scale - point->z) < uncovered * point->z;
      };
      if (!std::ranges::all_of(corners, is_same_surface)) continue;
      pixel.mean =
          from.scale * from.blend(upper[0].mean, upper[1].mean, lower[0].mean, lower[1].mean);
      pixel.last =
          from.scale * from.blend(upper[0].last, upper[1].last, lower[0].last, lower[1].last);
      pixel.readings = std::min(pixel.readings, longest_mean);
      carried_[static_cast<size_t>(y) * width + x] = pixel;
    }
  }
  pixels_.swap(carried_);
  has_followed_ = true;
  tallies_.resize(size_t{1} << (31 - tally_shift));
}

std::optional<double> TemporalNoise::add(const PlaneView& depth, const Camera& camera,
                                         const Rect& region, const Motion& motion) {
  const Rect part = overlap(region, {0, 0, depth.size});
  if (part != region_) {
    *this = {};
    region_ = part;
    pixels_.resize(part.size.area());
  }
  // Until the camera is known to move, a view that changes is taken for the scene's doing.
  const bool has_moved =
      has_followed_ ? !Follow::stays(motion) : motion.movement == Movement::moved;
  if (frames_ > 0 && has_moved) follow(depth, camera, motion);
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
      if (pixel->readings == 1) continue;
      const double square = surprise * (metres - pixel->mean);
      pixel->squares += square, squares_ += square;
      ++pixel->freedom, ++freedom_;
      if (!has_followed_) continue;
      const auto variance = static_cast<float>(pixel->squares / pixel->freedom);
      tallies_[std::bit_cast<uint32_t>(variance) >> tally_shift & (tallies_.size() - 1)] +=
          pixel->freedom;
    }
  }
  return pairs > 0 ? std::optional(std::sqrt(changes / pairs)) : std::nullopt;
}

std::optional<TemporalNoise::Figures> TemporalNoise::figures() const {
  if (freedom_ == 0) return std::nullopt;
  // Points come and go, so the median is over every frame's, by how long each has been seen.
  if (double rest = std::reduce(tallies_.begin(), tallies_.end()) / 2; rest > 0) {
    uint32_t bin = 0;
    while ((rest -= tallies_[bin]) > 0) ++bin;
    return Figures{std::sqrt(squares_ / freedom_),
                   std::sqrt(std::bit_cast<float>(bin << tally_shift))};
  }
  std::vector<float> variances;
  for (const History& pixel : pixels_)
    if (pixel.freedom > 0) variances.push_back(pixel.squares / pixel.freedom);
  if (variances.empty()) return std::nullopt;
  const auto middle = variances.begin() + std::ssize(variances) / 2;
  std::ranges::nth_element(variances, middle);
  return Figures{std::sqrt(squares_ / freedom_), std::sqrt(*middle)};
}

}  // namespace depthscope
