#pragma once

#include "io/sink.h"

namespace depthscope {

inline constexpr std::string_view stamps_file_name = "stamps.csv";
inline constexpr std::string_view preset_file_name = "preset.toml";

// The source description of a folder that holds these planes, with depth in units of `depth_scale`.
std::string describe_folder(std::span<const OutputPlane> planes, const SinkOptions& options,
                            double depth_scale, const SourceInfo& source);
// The description of a folder that holds such a folder for each camera.
std::string describe_rig(std::span<const std::string> camera_names);

}  // namespace depthscope
