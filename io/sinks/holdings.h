#pragma once

#include <optional>
#include <span>

#include "io/support/file.h"

namespace depthscope {

// What earlier exports have left in a folder, by their own descriptions. Nothing else is listed.
struct Holdings {
  struct FrameFolder {
    Path path;
    std::string extension;  // of the files that the export wrote there
  };
  struct Part {
    std::vector<FrameFolder> frame_folders;
    std::vector<Path> records;
  };
  Part images, clouds;

  // `cameras` are those of the rig that is known to have written there.
  Holdings(const Path& folder, std::span<const std::string> cameras);
  [[nodiscard]] bool is_empty() const { return images.records.empty() && clouds.records.empty(); }
};

// The cameras in a description that describe_rig() wrote; nothing for any other file.
std::optional<std::vector<std::string>> cameras_listed_in(const Path& description);

// "000012.png"
std::string frame_file_name(int64_t index, std::string_view extension);
// The reverse; nothing for a name that it does not give with this extension.
std::optional<int64_t> frame_named(std::string_view file_name, std::string_view extension);

bool is_folder_name(std::string_view name);
bool is_present(const Path& path);

}  // namespace depthscope
