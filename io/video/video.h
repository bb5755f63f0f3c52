#pragma once

#include "io/recording.h"

namespace depthscope {

// An Azure Kinect or Orbbec .mkv.
Recording open_kinect(const Path& path);
// The camera file of an MPEG immersive video, with one recording for each camera that has files.
std::vector<Recording> open_immersive_video(const Path& path);

}  // namespace depthscope
