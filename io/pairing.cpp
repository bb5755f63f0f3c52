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

std::vector<bool> lacking_partners(const std::vector<int64_t>& stamps_ns,
                                   const std::vector<int64_t>& others_ns,
                                   const std::vector<size_t>& partners, int64_t depth_period_ns,
                                   bool are_estimates) {
  std::vector<int64_t> sorted = others_ns;
  std::ranges::sort(sorted);
  const int64_t own_period = typical_period_ns(sorted);
  // A lone image among several depths may be of a slower stream.
  const int64_t lone_period = (stamps_ns.size() > 1 ? 3 : 1) * depth_period_ns;
  const int64_t period = own_period > 0 ? own_period : lone_period;
  const int64_t jitter = std::min(period, depth_period_ns) / 4;
  const auto lacks = [&](int64_t stamp, int64_t apart) {
    if (apart > period + period / 1000) return true;
    if (own_period == 0 || are_estimates) return false;
    const auto next = std::ranges::lower_bound(sorted, stamp);
    if (next == sorted.begin() || next == sorted.end()) return apart > period - jitter;
    const bool is_in_hole = *next - *(next - 1) > period + period / 2;
    return is_in_hole && apart > period / 2 + period / 20;
  };
  std::vector<bool> lacking(stamps_ns.size());
  for (size_t i = 0; i < stamps_ns.size(); ++i)
    lacking[i] = lacks(stamps_ns[i], std::abs(others_ns[partners[i]] - stamps_ns[i]));
  return lacking;
}

}  // namespace depthscope
