#pragma once

#include "io/rig.h"
#include "io/support/file.h"

namespace depthscope {

// As opposed to the demo or a live address.
bool is_path(const std::string& address);
// A path is made absolute, so that it means the same from any folder. Others stay as they are.
std::string lasting_address(const std::string& address);
// The value of --poses, as it reads from any folder.
std::string lasting_poses(const SourceOptions& options);

// A source description that opens this rig again, to be saved as `file`. With `places`, each
// camera's depth camera stands there in the rig.
std::string rig_description(const Rig& rig, const SourceOptions& options, const Path& file,
                            std::span<const Pose> places = {});

}  // namespace depthscope
