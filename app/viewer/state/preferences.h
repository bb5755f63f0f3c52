#pragma once

#include <array>
#include <map>

#include "app/viewer/state/recent.h"
#include "io/support/file.h"
#include "render/scene.h"

namespace depthscope::viewer {

// What one view shows.
struct Pane {
  enum class Shows { plane, cloud, mesh, model, blend };

  Shows shows = Shows::plane;
  std::string plane;
  uint64_t pass = 0;  // an entry's id, to show that pass's output in place of `plane`
  // With the source's own plane, or with the pass's input.
  std::optional<render::Comparison> comparison;
  float split = 0.5F;

  [[nodiscard]] bool is_3d() const { return shows != Shows::plane; }
  // Goes back to what it showed before.
  void leave_pass() { *this = {plane.empty() ? Shows::cloud : Shows::plane, plane}; }
  bool operator==(const Pane&) const = default;
};

enum class Tab { passes, display, source, save, fly };

// What the window remembers from one run to the next.
struct Preferences {
  std::optional<Size> window;
  float text_scale = 1;
  int view_count = 3;
  int solo = 0;  // the pane that a single view shows
  // In the order in which they join the layout.
  std::array<Pane, 4> panes{{{Pane::Shows::cloud},
                             {.plane = "depth"},
                             {.plane = "color"},
                             {.plane = "depth", .comparison = render::Comparison::difference}}};
  Vec2 divide{0.42F, 0.5F};  // where the views meet, from 0 to 1
  bool shows_side = true;
  float side_width = 344;
  Tab tab = Tab::passes;
  render::ColorMap color_map = render::ColorMap::turbo;
  render::Paint paint = render::Paint::color;
  float point_size = 1;
  bool shows_grid = true, shows_frusta = true;
  bool stays_in_world = true;  // where there are poses; else the 3D view rides with the camera
  std::string export_folder;
  std::vector<Recent> recent;                 // newest first
  std::map<std::string, std::string> models;  // see app/viewer/models.h

  // It replaces any with the same addresses.
  void add_recent(const Recent& source);
  bool operator==(const Preferences&) const = default;
};

inline constexpr Range text_scales{0.75F, 3}, side_widths{300, 640}, divides{0.15F, 0.85F},
    point_sizes{0.25F, 6};

// A file that is missing or damaged gives the defaults, from the fault on.
Preferences read_preferences(const Path& file);
std::string to_toml(const Preferences& preferences);

}  // namespace depthscope::viewer
