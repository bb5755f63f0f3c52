#pragma once

#include "io/recording.h"

namespace depthscope {

// The name under which a folder holds its own description.
inline constexpr std::string_view folder_description_name = "source.toml";

// The description that `address` is or holds; else an empty path.
Path description_at(const Path& address);

// One recording for each [[camera]] table.
std::vector<Recording> open_description(const Path& path, const SourceOptions& options);

}  // namespace depthscope
