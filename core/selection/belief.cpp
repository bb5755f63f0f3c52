#include "core/selection/belief.h"

#include <algorithm>
#include <cmath>

namespace depthscope::selection {
namespace {

constexpr float unreached = 1e9F;
// What a step from one cell to the next costs: always, for each unit of slope over 1, and for a
// colour that is the other side's.
constexpr float step_toll = 0.01F, slope_toll = 0.8F, tone_toll = 3.3F;
constexpr float farthest_tone = 2.7F;
constexpr float unknown_tone =
    0.8F;  // stands for the distance to a side's tones, where it has none
constexpr float click_reach = 4, heart_reach = 15;  // in tolls
constexpr float stage_belief = -0.5F, hole_belief = -0.1F;
// A network is believed more where it denies, as its mask spreads onto seats.
constexpr float undecided_hint = 0.45F, hinted_belief = 0.6F, unhinted_belief = -1.2F;
constexpr float hinted_stage_doubt = 0.3F;

}  // namespace

Beliefs::Beliefs(const Cells& cells)
    : cells_(cells),
      things_(cells),
      beliefs_(cells.count()),
      from_kept_(cells.count()),
      from_dropped_(cells.count()),
      kept_tones_(reserved<Tone>(max_clicks)),
      dropped_tones_(reserved<Tone>(max_clicks)),
      likeness_(cells.count()),
      frontier_(reserved<Visit>(5 * static_cast<size_t>(cells.count()))) {}

void Beliefs::start_from(int cell, bool keeps) {
  (keeps ? from_kept_ : from_dropped_)[cell] = 0;
  (keeps ? kept_tones_ : dropped_tones_).push_back(cells_.tone_around(cell));
}

void Beliefs::compare_tones() {
  for (int cell = 0; cell < cells_.count(); ++cell) {
    const auto nearest = [&](const std::vector<Tone>& tones) {
      float least = tones.empty() ? unknown_tone : farthest_tone;
      for (const Tone& tone : tones) least = lesser(least, distance(tone, cells_[cell].tone));
      return least;
    };
    const float kept = nearest(kept_tones_), dropped = nearest(dropped_tones_);
    likeness_[cell] = (dropped - kept) / (dropped + kept + 0.5F);
  }
}

void Beliefs::travel(std::vector<float>& distances, float side) {
  for (int cell = 0; cell < cells_.count(); ++cell)
    if (distances[cell] < unreached) frontier_.push_back({distances[cell], cell});
  std::ranges::make_heap(frontier_, std::greater());
  while (!frontier_.empty()) {
    std::ranges::pop_heap(frontier_, std::greater());
    const Visit from = frontier_.back();
    frontier_.pop_back();
    if (from.distance > distances[from.cell]) continue;
    cells_.for_neighbours(from.cell, [&](int to) {
      if (distances[to] <= from.distance || things_.at(to) != things_.at(from.cell)) return;
      const float further = from.distance + step_toll +
                            slope_toll * greater(cells_.slope(from.cell, to) - 1, 0.0F) +
                            tone_toll * greater(-side * likeness_[to], 0.0F);
      if (further >= distances[to]) return;
      distances[to] = further;
      frontier_.push_back({further, to});
      std::ranges::push_heap(frontier_, std::greater());
    });
  }
}

void Beliefs::start_from_heart() {
  compare_tones();
  std::ranges::copy(from_dropped_, from_kept_.begin());
  travel(from_kept_, -1);
  // One in each band of rows, as a body has several colours.
  struct Heart {
    float claim = 0;
    int cell = 0;
  };
  std::array<Heart, 6> hearts;
  for (int cell = 0; cell < cells_.count(); ++cell) {
    const Things::Thing* thing = things_.at(cell);
    if (thing == nullptr || !thing->is_kept || !thing->is_dropped) continue;
    // Neither a speck nor a stripe, whose colour would say little of the rest.
    int alike = 0;
    for (int i = 0; i < 9; ++i) {
      const int other = cells_.beside(cell, 3 * (i % 3 - 1), 3 * (i / 3 - 1));
      if (other >= 0 && distance(cells_[other].tone, cells_[cell].tone) < 1) ++alike;
    }
    const float claim =
        alike * things_.prominence(cell) * from_kept_[cell] / (from_kept_[cell] + heart_reach);
    if (Heart& heart = hearts[cell * hearts.size() / cells_.count()]; claim > heart.claim)
      heart = {claim, cell};
  }
  std::ranges::fill(from_kept_, unreached);
  const float most = std::ranges::max(hearts, {}, &Heart::claim).claim;
  for (const Heart& heart : hearts)
    if (heart.claim > 0.4F * most) start_from(heart.cell, true);
}

float Beliefs::from_hint(const Backdrop& backdrop, int cell) const {
  const float hint = cells_[cell].hint;
  const bool is_in = hint > undecided_hint;
  const float sureness = (hint - undecided_hint) / (is_in ? 1 - undecided_hint : undecided_hint);
  return (is_in ? hinted_belief : unhinted_belief) * sureness * sureness -
         (backdrop.holds(cell) ? hinted_stage_doubt : 0);
}

void Beliefs::form(const Backdrop& backdrop, std::span<const Seed> seeds,
                   std::span<const uint8_t> was_kept) {
  things_.find(backdrop, was_kept);
  std::ranges::fill(from_kept_, unreached);
  std::ranges::fill(from_dropped_, unreached);
  kept_tones_.clear();
  dropped_tones_.clear();
  for (const Seed& seed : seeds) {
    Things::Thing* thing = seed.cell < 0 ? nullptr : things_.at(seed.cell);
    if (thing == nullptr || (!seed.keeps && seed.is_guess && thing->is_kept)) continue;
    (seed.keeps ? thing->is_kept : thing->is_dropped) = true;
    start_from(seed.cell, seed.keeps);
  }
  if (!cells_.has_hint && std::ranges::none_of(seeds, &Seed::keeps)) {
    things_.keep_subjects();
    if (!dropped_tones_.empty()) start_from_heart();
  }
  if (!cells_.has_hint) things_.keep_limbs();
  float hinted = 0;
  for (const Cell& cell : cells_.all()) hinted += cell.hint;
  if (!dropped_tones_.empty() || (cells_.has_hint && !kept_tones_.empty())) {
    compare_tones();
    travel(from_kept_, 1);
    travel(from_dropped_, -1);
  }
  for (int cell = 0; cell < cells_.count(); ++cell) {
    const Things::Thing* thing = things_.at(cell);
    const float kept = from_kept_[cell], dropped = from_dropped_[cell];
    float& belief = beliefs_[cell];
    if (thing == nullptr) {
      belief = cells_[cell].depth == 0 ? hole_belief : stage_belief;
    } else if (thing->is_kept && thing->is_dropped) {
      belief = (dropped - kept) / (dropped + kept + 0.5F);
    } else {
      belief = thing->is_kept ? 1 : -1;
    }
    // A drop on one of several people is for all of that one, and any other is for a part.
    const bool is_left_out = thing != nullptr && thing->is_dropped && !thing->is_kept &&
                             thing->hint < 0.75F * hinted && 2 * thing->hint > thing->cells;
    if (!cells_.has_hint || is_left_out) continue;
    const float near_click =
        1 / (1 + lesser(kept, dropped) * lesser(kept, dropped) / (click_reach * click_reach));
    belief = near_click * belief + (1 - near_click) * from_hint(backdrop, cell);
  }
  // A click on the stage keeps that one surface, without what stands on it.
  for (const Seed& seed : seeds) {
    if (!seed.keeps || seed.cell < 0 || !backdrop.holds(seed.cell)) continue;
    for (int cell = 0; cell < cells_.count(); ++cell)
      if (backdrop.surface_of(cell) == backdrop.surface_of(seed.cell)) beliefs_[cell] = 1;
  }
}

}  // namespace depthscope::selection
