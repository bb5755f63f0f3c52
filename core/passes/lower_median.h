#pragma once

#include <cmath>
#include <utility>

#include "core/portable.h"

namespace depthscope {

// Batcher's odd-even merge sort. The compiler drops the steps whose results nobody reads.
template <int Count>
struct SortingNetwork {
  int low[Count * Count]{}, high[Count * Count]{};
  int size = 0;

  constexpr SortingNetwork() {
    for (int run = 1; run < Count; run *= 2)
      for (int gap = run; gap >= 1; gap /= 2)
        for (int start = gap % run; start + gap < Count; start += 2 * gap)
          for (int at = start; at < start + gap && at + gap < Count; ++at)
            if (at / (2 * run) == (at + gap) / (2 * run)) low[size] = at, high[size++] = at + gap;
  }
};

template <int Count>
inline constexpr SortingNetwork<Count> sorting_network;

template <int Count>
using SortingSteps = std::make_integer_sequence<int, sorting_network<Count>.size>;

template <int Low, int High>
DS_PIXEL void put_in_order(float* values) {
  const float least = fminf(values[Low], values[High]);
  values[High] = fmaxf(values[Low], values[High]);
  values[Low] = least;
}

template <int Count, int... Step>
DS_PIXEL void sort_by_network(float (&values)[Count],
                              std::integer_sequence<int, Step...> /*steps*/) {
  (put_in_order<sorting_network<Count>.low[Step], sorting_network<Count>.high[Step]>(values), ...);
}

// The lower median of the readings among `depths`, or 0. Holes are sent to either end in turn,
// which keeps the answer at a fixed place.
template <int Count>
DS_PIXEL float lower_median(float (&depths)[Count]) {
  bool goes_high = Count % 2 == 0;
  for (float& depth : depths) {
    const bool is_hole = depth == 0;
    depth = is_hole && goes_high ? INFINITY : depth;
    goes_high = goes_high != is_hole;
  }
  sort_by_network(depths, SortingSteps<Count>());
  return depths[(Count - 1) / 2];
}

}  // namespace depthscope
