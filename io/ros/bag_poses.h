#pragma once

#include "io/ros/bag.h"
#include "io/ros/frame_tree.h"

namespace depthscope::ros {

// Sets Recording::world_pose where transforms join the depth's frame of reference to a fixed one.
// `moving` is /tf, or null, and `frames` holds the static transforms. Returns a warning where
// there is a fixed frame that nothing joins it to. The function keeps the bag open, as another
// camera may ride with it after this one has gone.
//
// /tf lies scattered among the images, so reading all of it would unpack a large bag whole. There
// a moment of it shows the links, and each frame's pose is read from the messages around that
// frame.
std::optional<std::string> use_transforms(Recording& recording, const std::shared_ptr<Bag>& bag,
                                          const BagTopic& depth, std::string_view frame_id,
                                          const BagTopic* moving, FrameTree frames);

}  // namespace depthscope::ros
