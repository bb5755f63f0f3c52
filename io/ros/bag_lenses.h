#pragma once

#include "io/ros/bag.h"
#include "io/ros/calibration.h"

namespace depthscope::ros {

// Has each of a calibrated track's images take the CameraInfo that held at its stamp. They are
// read with the images, since a lens that zooms and comes back shows in no sample of them.
// `calibrated` is the stream that the track's camera came from.
void follow_lens(Track& track, const BagTopic& images, const Stream& calibrated, const Bag& bag);

}  // namespace depthscope::ros
