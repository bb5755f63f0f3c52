#include "core/selection/belief.h"

#include <algorithm>
#include <cmath>

namespace depthscope::selection {
namespace {

constexpr float unreached = 1e9F;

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
      float least = TUNE(LM, 4);
      for (const Tone& tone : tones) least = lesser(least, distance(tone, cells_[cell].tone));
      return least;
    };
    const float kept = nearest(kept_tones_), dropped = nearest(dropped_tones_);
    likeness_[cell] = (dropped - kept) / (dropped + kept + TUNE(LE, 0.5));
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
      const float change = distance(cells_[from.cell].tone, cells_[to].tone);
      const float steepness = greater(cells_.slope(from.cell, to) - TUNE(GS0, 1), 0.0F);
      const float further = from.distance + TUNE(GB, 0.05) + clamped(change - TUNE(GC0, 1), 0.0F, TUNE(GCM, 0.3)) + TUNE(GS, 0.5) * steepness + TUNE(GA, 5) * greater(-side * likeness_[to], 0.0F);
      if (further >= distances[to]) return;
      distances[to] = further;
      frontier_.push_back({further, to});
      std::ranges::push_heap(frontier_, std::greater());
    });
  }
}

float Beliefs::from_hint(const Backdrop& backdrop, int cell) const {
  const float hint = cells_[cell].hint;
  const float h0 = 1 - TUNE(H1, 0.3);
  const float belief = hint > h0 ? (hint - h0) / (1 - h0) : hint / h0 - 1;
  return (belief > 0 ? TUNE(HW, 0.6) : TUNE(HN, 0.6)) * belief * std::abs(belief) - (backdrop.holds(cell) ? TUNE(HB, 0.4) : 0);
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
  if (!cells_.has_hint && std::ranges::none_of(seeds, &Seed::keeps))
    if (const int heart = things_.keep_subjects(); heart >= 0) start_from(heart, true);
  for (int cell = 0; cell < cells_.count(); ++cell) {
    const Things::Thing* thing = things_.at(cell);
    if (thing == nullptr || !thing->is_dropped) continue;
    cells_.for_neighbours(cell, [&](int other) {
      if (backdrop.holds(other) && cells_.touch(cell, other))
        from_dropped_[cell] = lesser(from_dropped_[cell], TUNE(GO, 20) + TUNE(GOC, 1) * distance(cells_[cell].tone, cells_[other].tone));
    });
  }
  if (cells_.has_hint || !std::ranges::all_of(seeds, &Seed::keeps)) {
    compare_tones();
    travel(from_kept_, 1);
    travel(from_dropped_, -1);
  }
  for (int cell = 0; cell < cells_.count(); ++cell) {
    const Things::Thing* thing = things_.at(cell);
    const float kept = from_kept_[cell], dropped = from_dropped_[cell];
    float& belief = beliefs_[cell];
    if (thing == nullptr) {
      belief = cells_[cell].depth == 0 ? TUNE(HOLE, -0.1) : TUNE(BACK, -0.7);
    } else if (thing->is_kept && thing->is_dropped) {
      belief = TUNE(GW, 1) * (dropped - kept) / (dropped + kept + TUNE(GE, 0.5));
    } else {
      belief = thing->is_kept ? 1 : -1;
    }
    if (!cells_.has_hint) continue;
    const float near_click = 1 / (1 + lesser(kept, dropped) * lesser(kept, dropped) / TUNE(CR, 16));
    belief = near_click * belief + (1 - near_click) * from_hint(backdrop, cell);
  }
}

}  // namespace depthscope::selection
