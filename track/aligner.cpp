#include "track/aligner.h"

#include <algorithm>
#include <cmath>

namespace depthscope::track {
namespace {

constexpr std::array<int, most_levels> most_steps{4, 5, 8, 12};
constexpr float settled_px = 0.02F;
constexpr float least_facet_spread = 0.0002F, least_mark_spread = 0.5F;
constexpr float outlier_spreads = 2;
// Depth errors are shared by neighbours, so each facet tells less than its spread suggests.
constexpr float facet_worth = 0.5F;
constexpr float damping = 1e-4F;      // keeps a motion that cannot be seen from wandering
constexpr float match_share = 0.04F;  // of a facet's distance
constexpr size_t fewest_marks = 30;

// What moves by itself is mostly near, and a turn with a shift can follow it while leaving the
// background almost in place. So the background has more say, most of all at first.
float trust_in(Vec3 place, const Keyframe& key, int level) {
  const float share = lesser(place.z / key.usual_depth_m, 1.0F);
  return share * share * (level == 0 ? 1 : share * share);
}

bool is_hidden(Vec3 point, const Layer& nearness) {
  constexpr float well_in_front = 1.25F;
  const Vec2 pixel = nearness.project(point);
  return nearness.surrounds(pixel) &&
         *nearness.at(static_cast<int>(pixel.x), static_cast<int>(pixel.y)) * point.z >
             well_in_front;
}

// Where the frame's depth camera has a keyframe's point, when the row that sees it is taken.
class Carrier {
 public:
  Carrier(const Aligner::Pair& pair, const Fit& fit, const Shutter& shutter)
      : pair_(pair), to_frame_(fit.to_frame), readout_s_(shutter.readout_s()) {}

  [[nodiscard]] Vec3 operator()(Vec3 place) const {
    const Camera& camera = pair_.frame.nearness[0].camera;
    const Vec3 point =
        to_frame_.apply(place - swept(place, pair_.key_velocity, camera) * readout_s_);
    return point + swept(point, pair_.velocity, camera) * readout_s_;
  }

 private:
  const Aligner::Pair& pair_;
  Pose to_frame_;
  float readout_s_;
};

}  // namespace

bool Fit::is_sound() const {
  // Brightness that agrees closely vouches for depth that something has come in front of.
  return matched > 0.15F && likeness.value_or(1) > 0.5F &&
         matched > (likeness ? 0.35F : 0.6F) * seen;
}

bool Fit::is_beyond_doubt() const {
  return matched > 0.3F && likeness.value_or(1) > 0.9F &&
         matched > (likeness ? 0.75F : 0.93F) * seen;
}

void Aligner::weigh(Misses& misses, size_t count, float least_spread) {
  size_t sampled = 0;
  for (size_t i = 0; i < count; i += count / 256 + 1)
    if (misses.weights[i] > 0) sizes_[sampled++] = std::abs(misses.residuals[i]);
  const auto middle = sizes_.begin() + sampled / 2;
  std::nth_element(sizes_.begin(), middle, sizes_.begin() + sampled);
  misses.spread = greater(sampled > 0 ? 1.48F * *middle : 0, least_spread);
  const float scale = 1 / (outlier_spreads * misses.spread);
  for (size_t i = 0; i < count; ++i) {
    const float miss = misses.residuals[i] * scale, doubt = 1 + miss * miss;
    misses.weights[i] /= doubt * doubt;
  }
}

void Aligner::measure_facets(const Pair& pair, int level, Fit& fit) {
  const std::vector<Facet>& facets = pair.key.level[level].facets.points;
  const Layer& nearness = pair.frame.nearness[level];
  const Carrier carried(pair, fit, pair.shutters.depth);
  const Vec3 eye = fit.to_frame.inverse().translation;
  int seen = 0, matched = 0;
  for (size_t i = 0; i < facets.size(); ++i) {
    facets_.residuals[i] = facets_.weights[i] = 0;
    const Vec3 point = carried(facets[i].place);
    const Vec2 pixel = nearness.project(point);
    if (!(point.z > 0) || !nearness.surrounds(pixel)) continue;
    const Corners corners(nearness, pixel);
    if (corners.least() <= 0.7F * corners.most()) continue;
    // The frame's surface lies on the same ray, farther by this share.
    const float beyond = 1 / (corners.blend() * point.z) - 1;
    facets_.residuals[i] = beyond * dot(facets[i].place - eye, facets[i].normal);
    facets_.weights[i] = trust_in(facets[i].place, pair.key, level);
    ++seen;
    matched += std::abs(beyond) < match_share ? 1 : 0;
  }
  weigh(facets_, facets.size(), least_facet_spread);
  const auto count = static_cast<float>(std::max<size_t>(facets.size(), 1));
  fit.seen = seen / count, fit.matched = matched / count;
  fit.roughness = facets_.spread;
}

void Aligner::measure_marks(const Pair& pair, int level, Fit& fit) {
  const std::vector<Mark>& marks = pair.key.level[level].marks.points;
  const Layer& brightness = pair.frame.brightness[level];
  const Carrier carried(pair, fit, pair.shutters.color);
  const Pose to_color = pair.frame.to_color(pair.velocity);
  const auto [gain, offset] = fit.exposure;
  const float per_gain = 1 / gain;
  marks_.spread = 0;
  fit.likeness.reset();
  if (!pair.frame.has_brightness || marks.size() < fewest_marks) return;
  for (size_t i = 0; i < marks.size(); ++i) {
    marks_.residuals[i] = marks_.weights[i] = 0;
    const Vec3 place = carried(marks[i].place), point = to_color.apply(place);
    if (is_hidden(place, pair.frame.nearness[level])) continue;
    const Vec2 pixel = brightness.project(point);
    if (!(point.z > 0) || !brightness.surrounds(pixel)) continue;
    levels_[i] = Corners(brightness, pixel).blend();
    marks_.residuals[i] =
        ((levels_[i] - offset) * per_gain - marks[i].brightness) * marks[i].weight;
    marks_.weights[i] = trust_in(marks[i].place, pair.key, level);
  }
  weigh(marks_, marks.size(), least_mark_spread);
  Moments moments;
  for (size_t i = 0; i < marks.size(); i += marks.size() / 1024 + 1)
    if (marks_.weights[i] > 0) moments.add(marks[i].brightness, levels_[i], marks_.weights[i]);
  if (!moments.have_contrast()) {
    marks_.spread = 0;
    return;
  }
  fit.roughness *= marks_.spread;
  fit.exposure = moments.exposure();
  fit.likeness = moments.correlation();
}

void Aligner::judge(const Pair& pair, int level, Fit& fit) {
  measure_facets(pair, level, fit);
  measure_marks(pair, level, fit);
}

template <class Point>
void Aligner::learn_shutter(const Pair& pair, const Fit& fit, const Points<Point>& found,
                            const Misses& misses, Shutter& shutter) {
  const Camera& camera = pair.frame.nearness[0].camera;
  const Pose to_key = fit.to_frame.inverse();
  std::vector<float>& effects = sizes_;
  for (size_t i = 0; i < found.points.size(); ++i) {
    const Vec3 place = found.points[i].place;
    const Vec3 moved = to_key.rotate(swept(fit.to_frame.apply(place), pair.velocity, camera)) -
                       swept(place, pair.key_velocity, camera);
    effects[i] = misses.weights[i] > 0 ? change_of(found.slopes[i], {moved}) : 0;
  }
  // What another pose would explain as well says nothing of the shutter.
  Equations sum;
  sum.add(found.slopes, effects.data(), misses.weights.data());
  const std::optional<Twist> mimic = sum.solve();
  if (!mimic) return;
  double pull = 0, weight = 0;
  for (size_t i = 0; i < found.points.size(); ++i) {
    const float effect = effects[i] - change_of(found.slopes[i], *mimic);
    pull += misses.weights[i] * effect * misses.residuals[i];
    weight += misses.weights[i] * effect * effect;
  }
  const double variance = misses.spread * misses.spread;
  if (std::isfinite(pull + weight)) shutter.learn(pull / variance, weight / variance);
}

void Aligner::learn_shutters(const Pair& pair, Fit fit, Shutters& shutters) {
  judge(pair, 0, fit);
  learn_shutter(pair, fit, pair.key.level[0].facets, facets_, shutters.depth);
  if (marks_.spread > 0) learn_shutter(pair, fit, pair.key.level[0].marks, marks_, shutters.color);
}

Equations Aligner::equations(const Pair& pair, int level, Fit& fit) {
  const auto& [facets, marks, displacement] = pair.key.level[level];
  judge(pair, level, fit);
  Equations sum;
  const auto add = [&](std::span<const Slopes> slopes, const Misses& misses, float worth) {
    Equations own;
    own.add(slopes, misses.residuals.data(), misses.weights.data());
    sum.add(own, worth / (misses.spread * misses.spread));
  };
  add(facets.slopes, facets_, facet_worth);
  if (marks_.spread > 0) add(marks.slopes, marks_, 1);
  sum.add(displacement, damping * sum.shift_strength() / displacement.shift_strength());
  return sum;
}

void Aligner::refine(const Pair& pair, int level, Fit& fit) {
  const float settled = settled_px / std::abs(pair.frame.nearness[level].camera.fx);
  const int steps = most_steps[level == pair.key.levels - 1 ? most_levels - 1 : level];
  for (int step = 0; step < steps; ++step) {
    const std::optional<Twist> twist = equations(pair, level, fit).solve();
    if (!twist) return;
    const Pose change = pose_of(*twist);
    fit.to_frame = fit.to_frame * change;
    if (pair.key.angle_moved(change) < settled) return;
  }
}

}  // namespace depthscope::track
