#include "io/pairing.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace depthscope {

int64_t typical_period_ns(const std::vector<int64_t>& stamps_ns) {
  std::vector<int64_t> steps;
  for (size_t i = 1; i < stamps_ns.size(); ++i)
    if (stamps_ns[i] > stamps_ns[i - 1]) steps.push_back(stamps_ns[i] - stamps_ns[i - 1]);
  if (steps.empty()) return 0;
  const auto middle = steps.begin() + (steps.size() - 1) / 2;
  std::nth_element(steps.begin(), middle, steps.end());
  // The mean of the steps near the median, since jitter makes the median itself coarse.
  const int64_t median = *middle;
  std::erase_if(steps, [&](int64_t step) { return std::abs(step - median) > median / 3; });
  return std::llround(std::accumulate(steps.begin(), steps.end(), 0.0) / steps.size());
}

std::vector<int64_t> evenly_spaced_stamps(size_t count, double fps) {
  std::vector<int64_t> stamps(count);
  for (size_t i = 0; i < count; ++i) stamps[i] = std::llround(i * 1e9 / fps);
  return stamps;
}

std::vector<size_t> nearest_stamps(const std::vector<int64_t>& stamps_ns,
                                   const std::vector<int64_t>& others_ns) {
  std::vector<std::pair<int64_t, size_t>> sorted;
  sorted.reserve(others_ns.size());
  for (const int64_t stamp : others_ns) sorted.emplace_back(stamp, sorted.size());
  std::sort(sorted.begin(), sorted.end());

  std::vector<size_t> nearest;
  nearest.reserve(stamps_ns.size());
  for (const int64_t stamp : stamps_ns) {
    auto best = std::lower_bound(sorted.begin(), sorted.end(), std::pair(stamp, size_t{0}));
    if (best == sorted.end() ||
        (best != sorted.begin() && stamp - (best - 1)->first <= best->first - stamp))
      --best;
    nearest.push_back(best->second);
  }
  return nearest;
}

}  // namespace depthscope
