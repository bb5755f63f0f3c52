#pragma once

#include "io/folder/streams.h"

namespace depthscope {

// Any folder of images, with a recording for each camera. One that holds recordings instead is
// refused with their names.
std::vector<Recording> open_folder(const Path& path, const SourceOptions& options);
Recording open_single_image(const Path& path, const SourceOptions& options);

// The layouts that open_folder() tells apart. Each adds the files that it uses, or warns of, to
// `accounted`.
Recording open_streams(FoundStreams found, Files& accounted);
Recording open_tum(const Listing& listing, Files& accounted);
bool is_stray_scan(const Listing& listing);
Recording open_stray_scan(const Listing& listing, Files& accounted);
// Empty for a folder that is no BOP scene.
std::vector<Recording> open_bop_scene(const Listing& listing, Files& accounted);

// The depth dump of the realsense-viewer snapshot that this file is part of; else an empty path.
Path snapshot_named_by(const Path& file);
Recording open_snapshot(const Path& dump);

// Gives the recording the cameras, and the unit, of any intrinsics files in the folder.
void find_intrinsics(const Listing& listing, Recording& recording);
// A 3x3 or 4x4 matrix as text. It states no size.
Camera read_camera_matrix(const Path& file);

}  // namespace depthscope
