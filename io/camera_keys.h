#pragma once

#include "io/folder/sequence.h"
#include "io/support/document.h"

// The keys of a source description that give cameras. Failures throw Error.
namespace depthscope {

// The streams that may have a camera of their own, in a table named STREAM_camera.
inline constexpr const char* side_streams[] = {"color", "mask", "infrared", "confidence"};

Pose read_pose(const Node& node);
// The keys that a [[camera]] table gives replace those parts of the recording's cameras.
void read_cameras(const Node& table, Recording& recording);
// A file of such keys for each frame, matched to the images by their numbers.
void use_lens_files(const Files& files, Recording& recording);

}  // namespace depthscope
