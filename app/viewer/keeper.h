#pragma once

#include <list>

#include "app/viewer/state/document.h"
#include "app/viewer/state/notices.h"
#include "app/viewer/state/preferences.h"
#include "app/viewer/state/recovery.h"
#include "io/support/file_watch.h"

namespace depthscope::viewer {

// Keeps the window and the disk in step: the preset's file, unsaved work and the preferences.
class Keeper {
 public:
  Keeper(Document& document, Notices& notices, std::function<void()> wake);

  // Takes in an edit that was made on disk.
  // Returns whether the preset has changed.
  bool reload_preset();
  // Has the chain planned again when a file that the preset names is written.
  void follow_named_files();
  // Writes what has changed. A failure is reported once.
  void keep(const Preferences& preferences, Recovery& recovery);

 private:
  Document& document_;
  Notices& notices_;
  std::function<void()> wake_;
  std::optional<FileWatch> watch_;
  std::list<FileWatch> named_watches_;
  std::string first_toml_;  // what the command line gave is not work that can be lost
  Preferences kept_;
  bool has_failed_ = false;
};

Path preferences_file();

}  // namespace depthscope::viewer
