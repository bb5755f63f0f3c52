#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "io/support/file.h"

namespace depthscope::viewer {

struct FileRequest {
  enum class Mode { source, file, any_file, folder, save };

  std::string title;
  Mode mode = Mode::file;
  Path start;  // a folder, or the file that is suggested
  std::function<void(const std::string&)> take;
  std::vector<std::string> choices;  // paths from `start`, listed in place of what it holds
  std::string extension = ".toml";   // of the files that `file` and `save` list
  std::string note;                  // under the title
};

// What a key or a panel asks of another part of the window, which takes it from here.
struct Requests {
  std::optional<FileRequest> file;
  bool help = false, warnings = false, screenshot = false, quit = false;
};

}  // namespace depthscope::viewer
