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
  // The model takes the place of the first view.
  void show_model() { on_screen().front() = {Pane::Shows::model}; }
  // Once it is planned, the pass gets a view unless one already depends on it. The view goes back
  // to what it showed when the pass is removed or switched off.
  void reveal_pass(uint64_t id) { pass_to_reveal_ = id; }
  // Once the preset is planned, its first output gets a view, and views of planes that it lacks go
  // back to the usual ones.
  void reveal_outputs() { reveals_outputs_ = true; }
  // A view of a pass that is gone goes back to what it showed before.
  void forget_removed(const Preset& preset);
  // For a frame that was made with the preset as it now is.
  void follow(const Snapshot& snapshot);
  // The preferences as they are to be remembered, with no view lent to a pass.
  [[nodiscard]] Preferences lasting() const;

 private:
  // A view that passes have taken over, of which the last is on show.
  struct Loan {
    Pane before, lent;
    std::vector<uint64_t> passes;
  };

  [[nodiscard]] size_t suited_view() const;
  // Until the user chooses something else for it.
  [[nodiscard]] bool is_lent(size_t view) const;
  void follow_loan(size_t view, const Snapshot& snapshot);

  Preferences& preferences_;
  std::array<Loan, 4> loans_;  // for each pane
  size_t active_ = 1;
  uint64_t pass_to_reveal_ = 0;
  bool reveals_outputs_ = false;
};

}  // namespace depthscope::viewer
