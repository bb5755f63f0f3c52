#pragma once

#include <list>

#include "app/viewer/state/file_watch.h"
#include "app/viewer/workbench.h"

namespace depthscope::viewer {

// Keeps the window and the disk in step: the preset's file, unsaved work and the preferences.
class Keeper {
 public:
  Keeper(Workbench& bench, std::function<void()> wake);

  // Takes in an edit that was made on disk.
  void reload_preset();
  // Has the chain planned again when a file that the preset names is written.
  void follow_named_files();
  // Writes what has changed. A failure is reported once.
  void keep();

 private:
  Workbench& bench_;
  std::function<void()> wake_;
  std::optional<FileWatch> watch_;
  std::list<FileWatch> named_watches_;
  std::string first_toml_;  // what the command line gave is not work that can be lost
  Preferences kept_;
  bool has_failed_ = false;
};

Path preferences_file();

}  // namespace depthscope::viewer
