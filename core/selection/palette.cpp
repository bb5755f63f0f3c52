#include "core/selection/palette.h"

#include <cmath>
#include <numeric>

namespace depthscope::selection {
namespace {

constexpr float spill = 0.09F;  // into each neighbouring step
constexpr float doubt = 23;     // in cells: a rarer colour says little

}  // namespace

// The outermost steps stay empty, so that spreading needs no care at the ends.
int Palette::bin(Tone tone) {
  const auto step = [](float position) {
    return static_cast<int>(clamped(position, 1.0F, steps - 2.0F));
  };
  return (step(tone.light * 2.2F - 2) * steps + step(tone.red * 1.4F + steps / 2.0F)) * steps +
         step(tone.blue * 1.4F + steps / 2.0F);
}

void Palette::spread() {
  // Or where all is of one colour, as in the dark, that would count as the subject's.
  const auto total = [](const Counts& counts) {
    return std::accumulate(counts.begin(), counts.end(), 0.0F);
  };
  if (const float kept = total(counts_[0]), dropped = total(counts_[1]); kept > dropped)
    for (float& count : counts_[0]) count *= dropped / kept;
  for (Counts& counts : counts_) {
    for (const size_t stride : {1, steps, steps * steps}) {
      const Counts before = counts;
      for (size_t i = stride; i + stride < counts.size(); ++i)
        counts[i] += spill * (before[i - stride] + before[i + stride]);
    }
  }
}

float Palette::lean(Tone tone) const {
  const int at = bin(tone);
  const float kept = counts_[0][at], dropped = counts_[1][at];
  return (kept - dropped) / (kept + dropped + doubt);
}

}  // namespace depthscope::selection
