#pragma once

#include "app/viewer/screen/input.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"

// The one table of what keys do. Buttons, tooltips and the list under `?` all come from it.
namespace depthscope::viewer {

struct Action {
  enum class Firing { once, repeats, held };

  const char* group;
  const char* name;
  std::vector<std::string> chords;
  const char* help;
  void (*run)(Workbench&);
  Firing firing = Firing::once;
};

std::span<const Action> all_actions();
// While a field or a menu has the keyboard, only quitting works.
void obey_keys(Workbench& bench, const Gestures& gestures, bool is_keyboard_taken);

// For the last item: explains the action of this name, and runs it when `is_clicked`.
void offer(Workbench& bench, std::string_view name, bool is_clicked);
void action_button(Workbench& bench, const std::string& name, ui::Icon icon = ui::Icon::none,
                   bool is_on = false);
void action_item(Workbench& bench, const std::string& name);

inline constexpr std::array speeds{0.1F, 0.25F, 0.5F, 1.0F, 2.0F, 4.0F, 8.0F};

}  // namespace depthscope::viewer
