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
// Beyond the best's. A place that has slid along the floor puts things where none are seen.
constexpr float rival_contradiction = 0.02F;
constexpr float roughest_hint = 0.6F;  // as a displacement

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
  float contradicted = 0;
};

// A `hint` is one more guess. It also rules out what is far from it, and decides between rivals.
void relate(std::span<const Sight> sights, const Landmarks& landmarks,
            const std::optional<Pose>& hint, Relation& relation) {
  const Sight &from = sights[relation.from], &to = sights[relation.to];
  const float depth_m = from.key.usual_depth_m;
  std::vector<Pose> guesses =
      likely_poses(landmarks.of_camera[relation.from], landmarks.of_camera[relation.to],
                   landmarks.spacing_m, depth_m);
  guesses.push_back(hint.value_or(Pose{}));
  std::vector<Relation> fitting;
  for (const Pose& guess : guesses) {
    std::array<std::optional<Pose>, 2> poses{Pose{}, guess};
    refine_together(std::array{&to, &from}, poses);
    if (hint && displacement(*poses[1], *hint, depth_m) > roughest_hint) continue;
    const Overlay seen = mutual_overlay(from, to, *poses[1]);
    if (score_of(seen) > 0)
      fitting.push_back({relation.from, relation.to, *poses[1], score_of(seen), !seen.is_firm,
                         seen.contradicted});
  }
  if (fitting.empty()) return;
  relation = std::ranges::max(fitting, {}, &Relation::score);
  std::erase_if(fitting, [&](const Relation& one) {
    return one.score <= rival_share * relation.score ||
           one.contradicted > relation.contradicted + rival_contradiction;
  });
  const auto is_rival = [&](const Relation& one) {
    return are_distinct(one.from_to, relation.from_to, depth_m);
  };
  if (std::ranges::none_of(fitting, is_rival)) return;
  relation.is_ambiguous = true;
  for (const Relation& one : fitting)
    if (hint && !are_distinct(one.from_to, *hint, depth_m)) relation = one;
}

// Of every two cameras, best first.
std::vector<Relation> relate_all(std::span<const Sight> sights,
                                 std::span<const std::optional<Pose>> starts) {
  const Landmarks landmarks = find_landmarks(sights);
  std::vector<Relation> relations;
  for (size_t from = 0; from < sights.size(); ++from)
    for (size_t to = 0; to < from; ++to)
      if (!sights[from].key.is_empty() && !sights[to].key.is_empty())
        relations.push_back({from, to});
  parallel_for(static_cast<int>(relations.size()), [&](int index, int /*worker*/) {
    Relation& one = relations[index];
    const std::optional<Pose>&from = starts[one.from], &to = starts[one.to];
    relate(sights, landmarks, from && to ? std::optional(to->inverse() * *from) : std::nullopt,
           one);
  });
  std::ranges::stable_sort(relations, std::greater(), &Relation::score);
  return relations;
}

bool reaches_out(const Relation& one, std::span<const std::optional<Pose>> poses) {
  return one.score > 0 && poses[one.from].has_value() != poses[one.to].has_value();
}

// Places cameras one at a time, each by the best relation to one that has its place.
void spread(std::span<const Relation> relations, std::span<std::optional<Pose>> poses) {
  while (true) {
    const auto next = std::ranges::find_if(relations, [&](const Relation& one) {
      return reaches_out(one, poses) && !one.is_ambiguous;
    });
    if (next == relations.end()) return;
    if (poses[next->to]) {
      poses[next->from] = *poses[next->to] * next->from_to;
    } else {
      poses[next->to] = *poses[next->from] * next->from_to.inverse();
    }
  }
}

std::vector<std::optional<Pose>> find_poses(std::span<const Sight> sights,
                                            std::vector<std::optional<Pose>> starts,
                                            std::span<Placement> placements) {
  starts.resize(sights.size());
  starts[0] = Pose{};
  const std::vector<Relation> relations = relate_all(sights, starts);
  std::vector<std::optional<Pose>> poses(sights.size());
  poses[0] = Pose{};
  spread(relations, poses);
  std::vector<const Sight*> all;
  all.reserve(sights.size());
  for (const Sight& sight : sights) all.push_back(&sight);
  refine_together(all, poses);

  // One that nothing ties to the first keeps its rough pose, and others may hang on that.
  for (size_t camera = 0; camera < sights.size(); ++camera)
    placements[camera].is_refined = poses[camera].has_value();
  for (size_t camera = 0; camera < sights.size(); ++camera) {
    if (!poses[camera]) poses[camera] = starts[camera];
    spread(relations, poses);
  }
  for (const Relation& one : relations)
    if (reaches_out(one, poses))
      placements[poses[one.to] ? one.from : one.to].doubt = Doubt::ambiguous;
  return poses;
}

}  // namespace

const char* words_for(Doubt doubt) {
  switch (doubt) {
    case Doubt::none: return "is placed";
    case Doubt::no_depth: return "has too little depth";
    case Doubt::ambiguous: return "could stand in several places, as what it shares is too plain";
    case Doubt::contradicted: return "puts surfaces where another camera sees none";
    default: return "shows nothing that could be matched with a placed camera's view";
  }
}

std::vector<Placement> calibrate(std::span<const Sight> sights,
                                 std::span<const std::optional<Pose>> starts) {
  std::vector<Placement> placements(sights.size());
  const std::vector<std::optional<Pose>> poses =
      find_poses(sights, {starts.begin(), starts.end()}, placements);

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
