#pragma once

#include <optional>

#include "io/support/file.h"

namespace depthscope::viewer {

// Where the window keeps what it remembers: $XDG_STATE_HOME/depthscope.
Path state_folder();

// Keeps unsaved work on disk, and finds what a window that is no longer running left there.
class Recovery {
 public:
  explicit Recovery(Path folder);
  ~Recovery();
  Recovery(const Recovery&) = delete;
  Recovery& operator=(const Recovery&) = delete;

  // Empty text means that nothing is unsaved. Throws Error.
  void keep(const std::string& toml);
  // The newest preset file left behind.
  [[nodiscard]] const std::optional<Path>& offer() const { return offer_; }
  void discard_offer();

 private:
  Path folder_, file_;
  int lock_ = -1;  // held for as long as this process lives, however it ends
  std::string kept_;
  std::optional<Path> offer_;
};

}  // namespace depthscope::viewer
