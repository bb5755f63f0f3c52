#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace depthscope {

// The usual interval between stamps, which dropped frames do not lengthen; 0 when there is none.
int64_t typical_period_ns(const std::vector<int64_t>& stamps_ns);
std::vector<int64_t> evenly_spaced_stamps(size_t count, double fps);

// For each stamp, the position of the nearest of `others`, which must not be empty; of two as near,
// the earlier. Neither list need be in order.
std::vector<size_t> nearest_stamps(const std::vector<int64_t>& stamps_ns,
                                   const std::vector<int64_t>& others_ns);

// For each depth stamp, whether it lacks an image of its own among `others_ns`, of which it is
// given the one at `partners`. It does if that is over a period of theirs away, or if a nearer one
// has dropped out. A slower stream lacks none. Estimated stamps show no single drop.
std::vector<bool> lacking_partners(const std::vector<int64_t>& stamps_ns,
                                   const std::vector<int64_t>& others_ns,
                                   const std::vector<size_t>& partners, int64_t depth_period_ns,
                                   bool are_estimates = false);

}  // namespace depthscope
