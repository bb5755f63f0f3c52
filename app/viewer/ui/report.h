#pragma once

#include <string_view>

#include "app/viewer/ui/theme.h"

// With DEPTHSCOPE_UI_REPORT=FILE, each drawn frame replaces that file with what the window shows
// and where its controls are, so that a script can wait on state and click by name.
namespace depthscope::viewer::ui {

void report(std::string_view name, std::string_view value);
void report_place(std::string_view name, const ImRect& place);
// The place of the last item, if it can be seen.
void report_item(std::string_view name);
void finish_report();

// Within it, ImGui's ids and reported names are its own: "temporal/blend".
class Scope {
 public:
  explicit Scope(std::string_view name) : Scope(name, ImHashData(name.data(), name.size())) {}
  // The id stays the same when the name changes.
  Scope(std::string_view name, ImGuiID id);
  ~Scope();
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

 private:
  size_t outer_length_;
};

}  // namespace depthscope::viewer::ui
