#include "calibration/search.h"

#include <algorithm>
#include <cstring>

#include "core/length.h"

namespace depthscope::calibration {
namespace {

constexpr size_t most_matches = 2000, most_seeds = 700, partners_of_a_seed = 6, most_poses = 6;
constexpr float near_enough = 1.5F, far_enough = 5;  // in spacings
constexpr float cosine_slack = 0.2F;

struct Match {
  const Landmark *from, *to;
};

float traits_apart(const Landmark& a, const Landmark& b) {
  using Four = float __attribute__((vector_size(16)));
  Four sum{};
#pragma GCC unroll 8
  for (size_t i = 0; i < a.traits.size(); i += 4) {
    Four own, other;
    std::memcpy(&own, &a.traits[i], sizeof own);
    std::memcpy(&other, &b.traits[i], sizeof other);
    sum += (own - other) * (own - other);
  }
  return sum[0] + sum[1] + (sum[2] + sum[3]);
}

std::vector<Match> match_traits(std::span<const Landmark> from, std::span<const Landmark> to) {
  std::vector<Match> matches;
  const size_t count = to.empty() ? 0 : std::min(from.size(), most_matches);
  for (size_t i = 0; i < count; ++i) {
    Match& match = matches.emplace_back(Match{&from[i * from.size() / count], to.data()});
    float least = INFINITY;
    for (const Landmark& other : to)
      if (const float apart = traits_apart(*match.from, other); apart < least)
        least = apart, match.to = &other;
  }
  return matches;
}

// Whether one rigid motion could make both.
bool go_together(const Match& a, const Match& b, float spacing_m) {
  const Vec3 before = b.from->place - a.from->place, after = b.to->place - a.to->place;
  const float span = length(before), slack = cosine_slack * span + spacing_m;
  return std::abs(span - length(after)) < near_enough * spacing_m &&
         std::abs(dot(a.from->normal, b.from->normal) - dot(a.to->normal, b.to->normal)) <
             cosine_slack &&
         std::abs(dot(a.from->normal, before) - dot(a.to->normal, after)) < slack &&
         std::abs(dot(b.from->normal, before) - dot(b.to->normal, after)) < slack;
}

// From the coordinates in which `first` is x and `second` lies towards y. None if they are
// parallel.
std::optional<Pose> frame_of(Vec3 origin, Vec3 first, Vec3 second) {
  const Vec3 x = unit(first), normal = cross(x, unit(second));
  if (!(length(normal) > 0.05F)) return std::nullopt;
  const Vec3 z = unit(normal);
  Pose frame = Pose{x, cross(z, x), z}.inverse();
  frame.translation = origin;
  return frame;
}

Pose fitted(Pose pose, std::span<const PointPair> pairs) {
  for (int round = 0; round < 4; ++round) {
    const Pose back = pose.inverse();
    track::Equations sum;
    for (const auto& [from, to] : pairs) {
      const Vec3 miss = back.apply(to) - from;
      const std::array slopes{track::slopes_of(from, {1, 0, 0}), track::slopes_of(from, {0, 1, 0}),
                              track::slopes_of(from, {0, 0, 1})};
      const std::array misses{miss.x, miss.y, miss.z}, weights{1.0F, 1.0F, 1.0F};
      sum.add(slopes, misses.data(), weights.data());
    }
    if (const auto twist = sum.solve()) pose = track::made_rigid(pose * track::pose_of(*twist));
  }
  return pose;
}

std::vector<PointPair> agreeing(std::span<const Match> matches, const Pose& pose, float reach_m) {
  std::vector<PointPair> pairs;
  for (const auto& [from, to] : matches)
    if (const Vec3 miss = pose.apply(from->place) - to->place;
        dot(miss, miss) < reach_m * reach_m && dot(pose.rotate(from->normal), to->normal) > 0.8F)
      pairs.push_back({from->place, to->place});
  return pairs;
}

struct Guess {
  Pose pose;
  size_t votes = 0;
};

// The best of the motions that make this match and one more.
Guess best_with(const Match& seed, std::span<const Match> matches, float spacing_m) {
  std::vector<Match> partners;
  std::ranges::copy_if(matches, std::back_inserter(partners),
                       [&](const Match& other) { return go_together(seed, other, spacing_m); });
  Guess best;
  const size_t tries = std::min(partners.size(), partners_of_a_seed);
  for (size_t i = 0; i < tries; ++i) {
    const Match& other = partners[i * partners.size() / tries];
    const Vec3 before = other.from->place - seed.from->place;
    const auto from = frame_of(seed.from->place, before, seed.from->normal);
    const auto to = frame_of(seed.to->place, other.to->place - seed.to->place, seed.to->normal);
    if (!from || !to || length(before) < far_enough * spacing_m) continue;
    const Pose pose = *to * from->inverse();
    const size_t votes = agreeing(partners, pose, 2 * near_enough * spacing_m).size();
    if (votes > best.votes) best = {pose, votes};
  }
  return best;
}

}  // namespace

std::optional<Pose> pose_from_points(std::span<const PointPair> pairs) {
  if (pairs.size() < 3) return std::nullopt;
  const auto frame = [&](Vec3 PointPair::* side) {
    const Vec3 origin = pairs[0].*side;
    return frame_of(origin, pairs[1].*side - origin, pairs[2].*side - origin);
  };
  const auto from = frame(&PointPair::from), to = frame(&PointPair::to);
  return from && to ? std::optional(fitted(*to * from->inverse(), pairs)) : std::nullopt;
}

float displacement(const Pose& a, const Pose& b, float depth_m) {
  float most_m = 0;
  for (const Vec3 ray : {Vec3{0.4F, 0, 1}, Vec3{-0.4F, 0, 1}, Vec3{0, 0.3F, 1}})
    most_m = std::max(most_m, length(a.apply(ray * depth_m) - b.apply(ray * depth_m)));
  return most_m / depth_m;
}

bool are_distinct(const Pose& a, const Pose& b, float depth_m) {
  return displacement(a, b, depth_m) > 0.07F;
}

std::vector<Pose> likely_poses(std::span<const Landmark> from, std::span<const Landmark> to,
                               float spacing_m, float depth_m) {
  const std::vector<Match> matches = match_traits(from, to);
  std::vector<Guess> guesses;
  const size_t seeds = std::min(matches.size(), most_seeds);
  for (size_t i = 0; i < seeds; ++i)
    guesses.push_back(best_with(matches[i * matches.size() / seeds], matches, spacing_m));
  std::ranges::stable_sort(guesses, std::greater(), &Guess::votes);
  std::vector<Pose> poses;
  for (auto& [pose, votes] : guesses) {
    if (votes < 4 || poses.size() == most_poses) break;
    for (const float reach : {2 * near_enough, near_enough})
      pose = fitted(pose, agreeing(matches, pose, reach * spacing_m));
    const auto is_new = [&, &found = pose](const Pose& other) {
      return are_distinct(found, other, depth_m);
    };
    if (std::ranges::all_of(poses, is_new)) poses.push_back(pose);
  }
  return poses;
}

}  // namespace depthscope::calibration
