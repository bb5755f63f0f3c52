#pragma once

#include <span>

#include "io/source.h"

namespace depthscope {

// With that camera's own corrections as the unit and the intrinsics.
SourceOptions options_for_camera(SourceOptions options, const std::string& name);

// Throws Error when a correction names none of the cameras of `address`.
void check_corrected_names(const SourceOptions& options, std::span<const std::string> names,
                           const std::string& address);

}  // namespace depthscope
