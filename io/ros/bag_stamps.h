#pragma once

#include "io/ros/bag.h"

namespace depthscope::ros {

// None for a damaged message.
std::optional<int64_t> header_stamp(const BagTopic& topic, size_t index);

// Fills in the header stamps of each track, from the topic at the same position. The first is the
// depth. Returns warnings where the stamps are of no use and the times of arrival are taken: for
// all the tracks if it is one of the first `main_count`, else for that one alone.
//
// A bag's index gives only times of arrival. Where reading every header would hold up the first
// frame, the stamps are estimates, and Track::exact_stamp_ns reads each as it is needed.
std::vector<std::string> stamp_tracks(std::span<Track* const> tracks,
                                      std::span<const BagTopic* const> topics, size_t main_count,
                                      bool must_be_exact);

}  // namespace depthscope::ros
