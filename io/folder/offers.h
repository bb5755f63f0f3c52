#pragma once

#include <filesystem>
#include <vector>

namespace depthscope {

// The recordings in a folder of recordings, or up to three levels below it, in order of path. Each
// is an address to open. Empty for a folder that is itself a recording, and for anything else. It
// looks into 500 folders at most, goes mostly by names, and never throws.
std::vector<std::filesystem::path> offered_recordings(const std::filesystem::path& folder);

}  // namespace depthscope
