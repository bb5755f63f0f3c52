#pragma once

#include "io/video/video_file.h"

namespace depthscope {

bool has_video_extension(std::string_view path);

// An Azure Kinect or Orbbec .mkv, or any other video file that holds lossless depth.
Recording open_video(const Path& path);
// A file's colour video, with the file's own times. Throws Error, naming it.
Track color_video(const Path& path, Recording& recording,
                  HiddenFrames hidden = HiddenFrames::left_out);

// A LeRobot data set by its folder or its meta/info.json, or one of its videos of depth, with a
// recording for each camera. Empty for any other path.
std::vector<Recording> open_lerobot(const Path& path);
// A .sens file.
Recording open_scannet(const Path& path);
// The camera file of an MPEG immersive video, with one recording for each camera that has files.
std::vector<Recording> open_immersive_video(const Path& path);

}  // namespace depthscope
