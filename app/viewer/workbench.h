#pragma once

#include "app/viewer/state/flying.h"
#include "app/viewer/state/look.h"
#include "app/viewer/state/modelling.h"
#include "app/viewer/state/opened.h"
#include "app/viewer/state/panes.h"
#include "app/viewer/state/recovery.h"
#include "app/viewer/state/requests.h"
#include "app/viewer/state/tasks.h"

namespace depthscope::viewer {

struct ExportChoices {
  std::vector<std::string> planes;  // empty: those on screen
  std::string format = "png";
  bool is_in_world = false;  // of clouds, where there are poses
  bool has_faces = false;    // of clouds
  double mesh_share = 1;     // of the model's triangles
  bool skips_damaged = false;
  std::vector<std::string> renderer;  // see ViewerOptions
  std::string ros2_address = "ros2:";
};

// Holds the parts of the window's state, each of which guards its own rules, and does the few
// things that take several of them. It belongs to the window's thread.
class Workbench {
 public:
  Workbench(interop::ScreenPath& screen_path, Document loaded, Preferences remembered,
            const std::function<void()>& wake);

  // Runs the tasks that are due, and returns whether there were any. Then it takes in what the
  // player has done.
  bool begin_frame();
  // After the views: hands the model the frame on show.
  void feed_model();

  // Of the chosen camera; null before its first frame.
  [[nodiscard]] const Snapshot* snapshot() const {
    return opened.snapshot(selection.camera()).get();
  }
  // A pass's input where that is of this kind, and else the source's own plane.
  [[nodiscard]] std::string input_of(uint64_t pass, Kind kind) const;
  // What the dropper or the Select tool reads. Empty with any other tool.
  [[nodiscard]] std::string pointed_plane() const;
  // The depth that a click lands on: that plane where it is one, and else `usual`.
  [[nodiscard]] std::string pointed_depth(const std::string& usual = "depth") const;
  // The `select` that clicks go to; null where the chosen camera has none.
  [[nodiscard]] const PassEntry* select_pass() const;
  // The pass whose card can be seen open, if it has a box or planes to draw.
  [[nodiscard]] const PassEntry* shaped_pass() const;
  // What `plane` was before masks cut it, while that is to be seen; else empty.
  [[nodiscard]] std::string uncut(const std::string& plane, size_t camera) const;
  [[nodiscard]] render::Palette palette() const { return {preferences.color_map, look.quantiles}; }
  // Infrared, or else raw depth, stands in for the colour that a source lacks.
  [[nodiscard]] std::string plane_of(const Pane& pane) const;
  // That of the 3D views.
  [[nodiscard]] const render::Stage& stage() const {
    return preferences.stays_in_world && look.has_poses ? look.in_world : look.in_rig;
  }
  // The cameras that are switched on and have a frame now.
  [[nodiscard]] std::vector<size_t> cameras_in_cloud() const;
  // Found again after each edit, and not each frame, so that the colours hold still. None until
  // the plane has been seen.
  std::optional<Range> field_range(const std::string& plane, size_t camera);

  // Changes the preset. What `change` throws becomes a notice, and nothing changes.
  void edit(const std::function<void(Preset&)>& change);
  void edit_pass(uint64_t id, const std::function<void(PassEntry&)>& change);
  // Between frames. `then` changes it within the same step. Throws Error.
  void load_preset_now(const std::string& file_or_built_in_name,
                       const std::function<void(Preset&)>& then = {});
  void load_preset(const std::string& file_or_built_in_name);

  const interop::ScreenPath& path;
  Document document;
  Preferences preferences;
  Recovery recovery;
  Notices notices;
  Recording recording;
  Opened opened;
  Selection selection;
  Panes panes;
  Look look;
  Modelling modelling;
  Flying flying;
  ExportChoices exports;
  Requests requests;
  Tasks tasks;  // last, so that jobs stop before the rest goes

 private:
  void follow_poses();
  void survey();
  // Returns whether it learnt anything. `needs_more` is cleared once it has seen every camera.
  bool teach(render::Stage& stage, bool& needs_more);
};

}  // namespace depthscope::viewer
