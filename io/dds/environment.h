#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace depthscope::dds {

// What ROS 2's environment variables ask of a node.
struct Environment {
  uint32_t domain = 0;
  std::string configuration;  // Cyclone's
  std::string limit;          // the variable that narrows discovery, with its value; else empty
  std::optional<size_t> gid_bytes;  // by ROS_DISTRO
  std::vector<std::string> warnings;
};

// Throws Error for a value that cannot be obeyed.
Environment read_environment();

// A participant or an endpoint is named by 24 bytes up to Humble, and by 16 since.
inline constexpr size_t early_gid_bytes = 24, later_gid_bytes = 16;

}  // namespace depthscope::dds
