#pragma once

#include "app/viewer/state/recording.h"
#include "app/viewer/state/study.h"

namespace depthscope::viewer {

enum class Tool { move, select, probe, line, box };

// A click on the picture will change this pass's settings.
struct Dropper {
  enum class Sets { range, color, box };

  uint64_t pass = 0;
  Sets sets = Sets::range;
  std::string key;  // of the colour
  bool operator==(const Dropper&) const = default;
};

// What is selected: cameras, the tool in hand, what that has marked, and a pass.
class Selection {
 public:
  // It starts at the first pass that is switched on.
  Selection(const Recording& recording, const Preset& preset);

  // For another source. One that has only been corrected keeps its cameras' choices.
  void meet_source(size_t camera_count, bool is_corrected);
  // The one that flat views show, and that is recorded.
  [[nodiscard]] size_t camera() const { return camera_; }
  // The probe and the box belong to one camera, and are dropped. Throws Error.
  void choose_camera(size_t camera);
  // Whether it is part of the cloud.
  [[nodiscard]] bool is_on(size_t camera) const { return is_on_[camera]; }
  void switch_camera(size_t camera, bool is_on) { is_on_[camera] = is_on; }
  [[nodiscard]] bool is_in_use(size_t camera) const { return is_on_[camera] || camera == camera_; }

  [[nodiscard]] Tool tool() const { return tool_; }
  void take_tool(Tool tool);
  // While it is held, it stands in for the tool.
  [[nodiscard]] const std::optional<Dropper>& dropper() const { return dropper_; }
  void toggle_dropper(const Dropper& dropper);
  void put_down_dropper() { dropper_.reset(); }
  // Whether the left button only moves the view.
  [[nodiscard]] bool is_moving() const { return tool_ == Tool::move && !dropper_; }
  // Whether a click keeps or drops a thing.
  [[nodiscard]] bool is_selecting() const { return tool_ == Tool::select && !dropper_; }
  [[nodiscard]] bool drags_view() const { return is_moving() || is_selecting(); }
  [[nodiscard]] bool is_measuring() const { return tool_ != Tool::move && tool_ != Tool::select; }

  [[nodiscard]] const Marks& marks() const { return marks_; }
  // Works the tool at the start of a drag, or further on. A probe chooses its camera, so this
  // throws Error.
  void mark(const Spot& spot, bool starts);
  void unmark(Tool tool);
  // Back to moving, with nothing marked.
  void clear_tools();

  // The one whose settings show; 0 for none.
  [[nodiscard]] uint64_t open_pass() const { return open_pass_; }
  void open_pass(uint64_t id, bool scrolls_to_it = false);
  // True once, for the pass that is to be scrolled to.
  bool take_scroll(uint64_t id);
  // The one whose name is being typed; 0 for none.
  [[nodiscard]] uint64_t renamed_pass() const { return renamed_pass_; }
  void rename_pass(uint64_t id) { renamed_pass_ = id; }
  // Lets go of a dropper whose pass is gone.
  void follow(const Preset& preset);

 private:
  const Recording& recording_;
  size_t camera_ = 0;
  std::vector<bool> is_on_;
  Tool tool_ = Tool::move;
  std::optional<Dropper> dropper_;
  Marks marks_;
  uint64_t open_pass_ = 0, renamed_pass_ = 0;
  bool scrolls_ = false;
};

}  // namespace depthscope::viewer
