#pragma once

#include "app/viewer/workbench.h"

namespace depthscope::viewer {

// Answers Workbench::file_request with a list to click in and a path to type.
class FileDialog {
 public:
  void draw(Workbench& bench);

 private:
  void begin(FileRequest request);
  void enter(const Path& folder);
  void draw_listing();
  void draw_buttons();
  // With what is typed, or else with the folder on show.
  void accept();

  FileRequest request_;
  Path folder_;
  std::vector<std::string> folders_, files_;
  std::string typed_, problem_;
  std::optional<std::string> answer_;
  Path to_replace_;  // the user has been told that it exists
  bool needs_focus_ = false, has_moved_ = false;
};

}  // namespace depthscope::viewer
