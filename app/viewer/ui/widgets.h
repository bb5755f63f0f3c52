#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/viewer/ui/icons.h"
#include "app/viewer/ui/report.h"
#include "core/parameter.h"

// Controls in the window's own style. Text is always shown as it is, whatever it holds.
namespace depthscope::viewer::ui {

// The window draws only when something happens, so whatever changes with time asks for a frame.
void redraw_in(double seconds);
std::optional<double> take_redraw_request();

// A fixed part of the window with no background of its own, open for as long as this lives.
class Region {
 public:
  Region(const char* name, const ImRect& area, ImVec2 padding, ImGuiWindowFlags flags = 0);
  ~Region() { ImGui::End(); }
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;
};

float text_width(std::string_view words, Font face = Font::regular);
// With an ellipsis, where it is wider than `width`.
std::string shortened(std::string_view words, float width, Font face = Font::regular);
ImVec2 wrapped_size(std::string_view words, float width, Font face);
void draw_wrapped(std::string_view words, ImVec2 corner, float width, ImU32 ink, Font face);
// `anchor` is the point of the text, from (0, 0) to (1, 1), that lands on `position`.
void draw_text(std::string_view words, ImVec2 position, ImVec2 anchor, ImU32 ink,
               Font face = Font::regular);
// The same on a dark ground, for use over a picture.
void draw_tag(std::string_view words, ImVec2 position, ImVec2 anchor, ImU32 ink = color::text);

// As high as a control.
void text(std::string_view words, ImU32 ink = color::text, Font face = Font::regular);
void paragraph(std::string_view words, ImU32 ink = color::dim, Font face = Font::small);
void heading(std::string_view words);
// Starts a row with a label. What comes next lines up with the other rows.
void row(std::string_view label, std::string_view help = {});
void fact(std::string_view label, std::string_view value, ImU32 ink = color::text);
// Puts the next item on the same line, this far from its right end.
void from_right(float width);
// For the last item.
void tip(std::string_view help, std::string_view chord = {});

bool button(const std::string& label, bool is_primary = false, float width = 0);
// With no icon, it shows its name.
bool flat_button(const std::string& name, Icon icon = Icon::none, bool is_on = false,
                 ImU32 ink = 0);
// A flat one with both. `ink` is the icon's.
bool labelled_button(const std::string& name, std::string_view label, Icon icon, ImU32 ink,
                     bool is_on, float width = 0);
bool toggle(const std::string& name, bool& is_on);
// One of a few choices, all on show. Returns whether it changed.
bool segments(std::span<const std::string> choices, int& chosen, float width = 0);
// Call ImGui::EndPopup when it returns true.
bool begin_dropdown(const std::string& name, std::string_view shown, float width,
                    Font face = Font::regular, ImU32 ground = color::control);
// A line of a menu. `note` stands dimmed at its right.
bool item(std::string_view label, bool is_chosen = false, std::string_view note = {},
          float fixed_width = 0);
// One with a few lines of words beside its label.
bool explained_item(std::string_view label, std::string_view words, bool is_chosen);
std::optional<std::string> dropdown(const std::string& name, const std::string& shown,
                                    std::span<const std::string> choices, float width = 0);

// Each gives what was typed, once Enter is pressed or the field is left.
std::optional<std::string> text_field(const std::string& name, const std::string& shown,
                                      float width = 0, const char* hint = "");
// What is not a number comes back as NaN.
std::optional<double> number_field(const std::string& name, double value, std::string_view unit,
                                   float width = 0);
// The next text field of this name takes the keyboard.
void focus_field(const std::string& name);
// A slider beside a field. The slider gives round numbers, and is logarithmic where its range spans
// several powers of ten. The field gives whatever is typed.
std::optional<float> number(const std::string& name, float value, Range range,
                            std::string_view unit, float width);
// A rounded ground beneath all that ImGui draws. Only its corners are blended: the rest is left for
// the backdrop to clear, which costs a software driver far less.
void draw_ground(const ImRect& box, ImU32 ground);
std::vector<std::pair<ImRect, ImU32>> take_grounds();
// Draws `contents` on a raised ground, and returns where that is.
ImRect card(const std::function<void()>& contents);

}  // namespace depthscope::viewer::ui
