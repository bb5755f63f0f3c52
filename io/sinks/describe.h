#pragma once

#include "io/sink.h"

namespace depthscope {

inline constexpr std::string_view stamps_file_name = "stamps.csv";
inline constexpr std::string_view preset_file_name = "preset.toml";
inline constexpr std::string_view pose_folder_name = "pose", lens_folder_name = "lens";
inline constexpr std::string_view cloud_folder_name = "cloud";
inline constexpr std::string_view range_in_files_note =
    "# Each file's range is in its PNG comment.\n";

// A plane of a folder, without its pixels.
struct PlaneFacts {
  std::string name;
  Kind kind;
  Camera camera;
  std::optional<std::array<float, 2>> range;
};
std::vector<PlaneFacts> facts_of(std::span<const OutputPlane> planes);

// The plane that opens as that stream, or null.
const PlaneFacts* plane_of_stream(std::span<const PlaneFacts> planes, std::string_view stream);

// What a folder holds beside the planes of each frame.
struct FrameNotes {
  bool poses = false, lenses = false;
  bool operator==(const FrameNotes&) const = default;
};

// The source description of a folder that holds these planes, with depth in units of `depth_scale`.
std::string describe_folder(std::span<const PlaneFacts> planes, const SinkOptions& options,
                            double depth_scale, const SourceInfo& source, FrameNotes notes);
// The lens file of a frame with these planes. Without depth, the first stands for it.
std::string describe_lenses(std::span<const PlaneFacts> planes);
// The description of a folder that holds such a folder for each camera.
std::string describe_rig(std::span<const std::string> camera_names);

}  // namespace depthscope
