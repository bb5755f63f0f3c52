#pragma once

#include "app/viewer/state/requests.h"
#include "app/viewer/state/tasks.h"

namespace depthscope::viewer {

// Answers a request for a file with a list to click in and a path to type.
class FileDialog {
 public:
  // A request replaces the one on show. Its answer is given as a task.
  void draw(std::optional<FileRequest> request, Tasks& tasks);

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
