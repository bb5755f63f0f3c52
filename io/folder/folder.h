#pragma once

#include "io/recording.h"

namespace depthscope {

// Images in color/ and depth/, or side by side with their kind in their names.
Recording open_image_folder(const Listing& listing);
Recording open_single_image(const Path& path, const Listing& neighbours);
// A folder with depth.txt, and perhaps rgb.txt.
Recording open_tum(const Listing& listing);

// Gives the recording the cameras of any intrinsics files in the folder.
void find_intrinsics(const Listing& listing, Recording& recording);

}  // namespace depthscope
