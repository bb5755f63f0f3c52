#include "calibration/calibrate.h"

#include <algorithm>
#include <utility>

#include "calibration/refinement.h"
#include "calibration/search.h"
#include "core/parallel.h"

namespace depthscope::calibration {
namespace {

using Doubt = Placement::Doubt;

constexpr float least_overlap = 0.1F, least_likeness = 0.7F;
// Over the overlap. Shapes alone are more easily mistaken, and are allowed less.
constexpr float most_contradicted = 0.12F, most_contradicted_by_shape = 0.03F;
constexpr float rival_share = 0.6F;  // of the best score

// Both ways round.
Overlay mutual_overlay(const Sight& a, const Sight& b, const Pose& a_to_b) {
  const Overlay there = overlay(a, b, a_to_b), back = overlay(b, a, a_to_b.inverse());
  return {std::max(there.shared, back.shared), std::max(there.contradicted, back.contradicted),
          there.residual_m,
          there.likeness && back.likeness ? std::min(there.likeness, back.likeness) : std::nullopt,
          there.is_firm && back.is_firm};
}

// 0 for one that is wrong.
float score_of(const Overlay& seen) {
  const float allowed = seen.likeness ? most_contradicted : most_contradicted_by_shape;
  if (seen.shared < least_overlap || seen.contradicted > allowed * seen.shared ||
      seen.likeness.value_or(1) < least_likeness)
    return 0;
  return seen.shared * seen.likeness.value_or(0.5F);
}

// What one camera says of where another is.
struct Relation {
  size_t from, to;
  Pose from_to;
  float score = 0;
  bool is_ambiguous = false;
};

void relate(std::span<const Sight> sights, const Landmarks& landmarks, Relation& relation) {
  const Sight &from = sights[relation.from], &to = sights[relation.to];
  const float depth_m = from.key.usual_depth_m;
  std::vector<Relation> fitting;
  for (const Pose& guess :
       likely_poses(landmarks.of_camera[relation.from], landmarks.of_camera[relation.to],
                    landmarks.spacing_m, depth_m)) {
    std::array<std::optional<Pose>, 2> poses{Pose{}, guess};
    refine_together(std::array{&to, &from}, poses);
    const Overlay seen = mutual_overlay(from, to, *poses[1]);
    if (score_of(seen) > 0)
      fitting.push_back({relation.from, relation.to, *poses[1], score_of(seen), !seen.is_firm});
  }
  if (fitting.empty()) return;
  relation = std::ranges::max(fitting, {}, &Relation::score);
  for (const Relation& other : fitting)
    if (other.score > rival_share * relation.score &&
        are_distinct(other.from_to, relation.from_to, depth_m))
      relation.is_ambiguous = true;
}

// Places cameras one at a time, each by the best relation to one that has its place.
void search(std::span<const Sight> sights, std::span<std::optional<Pose>> poses,
            std::span<Placement> placements) {
  const Landmarks landmarks = find_landmarks(sights);
  std::vector<Relation> relations;
  for (size_t from = 0; from < sights.size(); ++from)
    for (size_t to = 0; to < from; ++to)
      if (!(poses[from] && poses[to]) && !sights[from].key.is_empty() && !sights[to].key.is_empty())
        relations.push_back({from, to});
  parallel_for(static_cast<int>(relations.size()),
               [&](int index, int /*worker*/) { relate(sights, landmarks, relations[index]); });
  std::ranges::stable_sort(relations, std::greater(), &Relation::score);
  const auto reaches_out = [&](const Relation& one) {
    return one.score > 0 && poses[one.from].has_value() != poses[one.to].has_value();
  };
  while (true) {
    const auto next = std::ranges::find_if(
        relations, [&](const Relation& one) { return reaches_out(one) && !one.is_ambiguous; });
    if (next == relations.end()) break;
    if (poses[next->to]) {
      poses[next->from] = *poses[next->to] * next->from_to;
    } else {
      poses[next->to] = *poses[next->from] * next->from_to.inverse();
    }
  }
  for (const Relation& one : relations)
    if (reaches_out(one)) placements[poses[one.to] ? one.from : one.to].doubt = Doubt::ambiguous;
}

// Those that a chain of shared surfaces, with shape enough to hold them, ties to the first.
std::vector<bool> tied_to_first(std::span<const Sight> sights,
                                std::span<const std::optional<Pose>> poses) {
  const auto holds = [&](size_t a, size_t b) {
    const Overlay seen = overlay(sights[a], sights[b], poses[b]->inverse() * *poses[a]);
    return seen.is_firm && seen.shared >= least_overlap / 2;
  };
  std::vector<bool> is_tied(sights.size());
  is_tied[0] = true;
  for (std::vector<size_t> open{0}; !open.empty();) {
    const size_t tied = open.back();
    open.pop_back();
    for (size_t camera = 0; camera < sights.size(); ++camera) {
      if (is_tied[camera] || !poses[camera] || !(holds(camera, tied) || holds(tied, camera)))
        continue;
      is_tied[camera] = true;
      open.push_back(camera);
    }
  }
  return is_tied;
}

// With `has_starts`, a camera that nothing holds keeps its rough pose, as it would only drift.
void refine(std::span<const Sight> sights, bool has_starts, std::vector<std::optional<Pose>>& poses,
            std::span<Placement> placements) {
  std::vector<const Sight*> all;
  all.reserve(sights.size());
  for (const Sight& sight : sights) all.push_back(&sight);
  const std::vector<std::optional<Pose>> rough = poses;
  refine_together(all, poses);
  if (!has_starts) return;
  const std::vector<bool> is_tied = tied_to_first(sights, poses);
  if (std::ranges::count(is_tied, false) == 0) return;
  for (size_t camera = 0; camera < sights.size(); ++camera)
    if (!is_tied[camera]) poses[camera].reset();
  refine_together(all, poses);
  for (size_t camera = 0; camera < sights.size(); ++camera) {
    placements[camera].is_refined = is_tied[camera];
    if (!is_tied[camera]) poses[camera] = rough[camera];
  }
}

}  // namespace

const char* words_for(Doubt doubt) {
  switch (doubt) {
    case Doubt::none: return "is placed";
    case Doubt::no_depth: return "has too little depth";
    case Doubt::ambiguous: return "could stand in several places, as what it shares is too plain";
    case Doubt::contradicted: return "puts surfaces where another camera sees none";
    default: return "sees nothing that a placed camera sees too";
  }
}

std::vector<Placement> calibrate(std::span<const Sight> sights,
                                 std::span<const std::optional<Pose>> starts) {
  std::vector<std::optional<Pose>> poses(starts.begin(), starts.end());
  poses.resize(sights.size());
  poses[0].reset();
  const bool has_starts = std::ranges::count(poses, std::optional<Pose>()) < std::ssize(poses);
  poses[0] = Pose{};
  std::vector<Placement> placements(sights.size());
  if (std::ranges::count(poses, std::optional<Pose>()) > 0) search(sights, poses, placements);
  refine(sights, has_starts, poses, placements);

  // Of two that disagree, the later in this order is doubted.
  const auto rank = [&](size_t camera) {
    return std::pair(!placements[camera].is_refined, camera);
  };
  for (size_t camera = 0; camera < sights.size(); ++camera) {
    Placement& placement = placements[camera];
    if (!poses[camera] && placement.doubt == Doubt::none)
      placement.doubt = sights[camera].key.is_empty() ? Doubt::no_depth
                        : !sights[camera].key.is_firm ? Doubt::ambiguous
                                                      : Doubt::no_match;
    for (size_t other = 0; poses[camera] && other < sights.size(); ++other) {
      if (other == camera || !poses[other]) continue;
      const Pose between = poses[other]->inverse() * *poses[camera];
      const Overlay seen = overlay(sights[camera], sights[other], between);
      if (seen.shared > placement.overlap)
        placement.overlap = seen.shared, placement.residual_m = seen.residual_m;
      if (rank(other) < rank(camera) &&
          mutual_overlay(sights[camera], sights[other], between).contradicted > most_contradicted)
        placement.doubt = Doubt::contradicted;
    }
    if (camera > 0 && poses[camera] && placement.is_refined &&
        placement.overlap < least_overlap / 2)
      placement.doubt = Doubt::no_match;
    if (placement.doubt == Doubt::none) placement.pose = poses[camera];
  }
  return placements;
}

}  // namespace depthscope::calibration
