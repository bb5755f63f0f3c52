#pragma once

#include <span>

#include "app/viewer/playback/snapshot.h"
#include "app/viewer/state/preferences.h"

namespace depthscope::viewer {

// Which of the preferences' panes are on screen, and where a new plane is shown.
class Panes {
 public:
  explicit Panes(Preferences& preferences) : preferences_(preferences) {}

  [[nodiscard]] std::span<Pane> on_screen() const;
  // The index of the first of them.
  [[nodiscard]] size_t first() const;
  // Alone, the active one fills the window.
  void set_count(int count);

  // The one that was last pointed at, which keys work on. It is always on screen.
  [[nodiscard]] size_t active() const;
  void point_at(size_t index) { active_ = index; }

  // Puts a plane in the view that suits it best.
  void show(const Pane& pane);
  // Once it is planned, the pass gets a view unless one already depends on it.
  void reveal_pass(uint64_t id) { pass_to_reveal_ = id; }
  // Once the preset is planned, its first output gets a view, and views of planes that it lacks go
  // back to the usual ones.
  void reveal_outputs() { reveals_outputs_ = true; }
  // For a frame that was made with the preset as it now is.
  void follow(const Snapshot& snapshot);

 private:
  Preferences& preferences_;
  size_t active_ = 1;
  uint64_t pass_to_reveal_ = 0;
  bool reveals_outputs_ = false;
};

}  // namespace depthscope::viewer
