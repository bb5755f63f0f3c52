#pragma once

#include "io/ros/bag.h"

namespace depthscope::ros {

// Fills in the header stamps of each track, from the topic at the same position. The first is the
// depth. Returns a warning where the stamps are of no use and the times of arrival are taken.
//
// A bag's index gives only times of arrival. Where reading every header would hold up the first
// frame, the stamps are estimates, and Track::exact_stamp_ns reads each as it is needed.
std::optional<std::string> stamp_tracks(std::span<Track* const> tracks,
                                        std::span<const BagTopic* const> topics,
                                        bool must_be_exact);

}  // namespace depthscope::ros
