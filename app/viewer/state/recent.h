#pragma once

#include "io/source.h"

namespace depthscope {
struct Node;
}

namespace depthscope::viewer {

// A source that was open, with what the user said about it.
struct Recent {
  std::vector<std::string> addresses;
  SourceOptions options;

  // With paths that mean the same from any folder.
  static Recent lasting(const std::vector<std::string>& addresses, SourceOptions options = {});
  // Throws Error.
  static Recent from_toml(const Node& value);
  // One value: a list of addresses, or a table where there are options.
  [[nodiscard]] std::string to_toml() const;
  [[nodiscard]] bool has_options() const;

  bool operator==(const Recent& other) const { return to_toml() == other.to_toml(); }
};

}  // namespace depthscope::viewer
