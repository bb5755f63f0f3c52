#include "app/viewer/ui/widgets.h"

#include <fmt/core.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/viewer/state/numbers.h"

namespace depthscope::viewer::ui {
namespace {

constexpr double tip_delay_s = 0.5;

std::optional<double> redraw_request;
std::string field_to_focus;
std::vector<std::pair<ImRect, ImU32>> grounds;

float or_rest(float width) { return width > 0 ? width : ImGui::GetContentRegionAvail().x + width; }

// A control that its caller draws.
struct Hit {
  Hit(const std::string& name, float width)
      : is_clicked(ImGui::InvisibleButton(name.c_str(),
                                          {std::max(width, 1.0F), ImGui::GetFrameHeight()})) {
    report_item(name);
  }
  void fill(ImU32 ground) const {
    list->AddRectFilled(box.Min, box.Max, ImGui::GetColorU32(ground), px(4));
  }

  bool is_clicked;
  bool is_hovered = ImGui::IsItemHovered();
  ImRect box{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
  ImDrawList* list = ImGui::GetWindowDrawList();
};

bool slider(const std::string& name, float& value, Range range, float width) {
  const Hit hit(name + " slider", or_rest(width));
  const float left = hit.box.Min.x + px(6), right = hit.box.Max.x - px(6), before = value;
  if (ImGui::IsItemActive() && right > left)
    value = slider_value(range, (ImGui::GetMousePos().x - left) / (right - left));
  const float y = std::floor(hit.box.GetCenter().y),
              x = ImLerp(left, right, slider_place(range, value));
  const float zero = ImLerp(left, right, slider_place(range, 0));
  hit.list->AddRectFilled({left, y - px(2)}, {right, y + px(2)}, color::hovered, px(2));
  hit.list->AddRectFilled({std::min(zero, x), y - px(2)}, {std::max(zero, x), y + px(2)},
                          color::accent, px(2));
  hit.list->AddCircleFilled({x, y}, px(hit.is_hovered || ImGui::IsItemActive() ? 7 : 6),
                            color::text);
  return value != before;
}

}  // namespace

void redraw_in(double seconds) {
  redraw_request = std::min(redraw_request.value_or(seconds), seconds);
}

std::optional<double> take_redraw_request() { return std::exchange(redraw_request, {}); }

Region::Region(const char* name, const ImRect& area, ImVec2 padding, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(area.Min);
  ImGui::SetNextWindowSize(area.GetSize());
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollWithMouse |
                   ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar(2);
}

float text_width(std::string_view words, Font face) {
  if (words.empty()) return 0;
  return std::ceil(
      font(face)->CalcTextSizeA(font(face)->FontSize, FLT_MAX, 0, words.begin(), words.end()).x);
}

std::string shortened(std::string_view words, float width, Font face) {
  if (text_width(words, face) <= width) return std::string(words);
  const char* rest = words.begin();
  font(face)->CalcTextSizeA(font(face)->FontSize, width - text_width("…", face), 0, words.begin(),
                            words.end(), &rest);
  return std::string(words.begin(), rest) + "…";
}

ImVec2 wrapped_size(std::string_view words, float width, Font face) {
  if (words.empty()) return {};
  return font(face)->CalcTextSizeA(font(face)->FontSize, FLT_MAX, width, words.begin(),
                                   words.end());
}

void draw_wrapped(std::string_view words, ImVec2 corner, float width, ImU32 ink, Font face) {
  if (words.empty()) return;
  ImGui::GetWindowDrawList()->AddText(font(face), font(face)->FontSize, corner,
                                      ImGui::GetColorU32(ink), words.begin(), words.end(), width);
}

void draw_text(std::string_view words, ImVec2 position, ImVec2 anchor, ImU32 ink, Font face) {
  if (words.empty()) return;
  const float height = font(face)->FontSize;
  ImGui::GetWindowDrawList()->AddText(font(face), height,
                                      position - anchor * ImVec2(text_width(words, face), height),
                                      ImGui::GetColorU32(ink), words.begin(), words.end());
}

void draw_tag(std::string_view words, ImVec2 position, ImVec2 anchor, ImU32 ink) {
  const ImVec2 size(text_width(words, Font::small) + px(12), px(20));
  const ImVec2 corner = ImFloor(position - anchor * size);
  ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + size, color::shade, px(4));
  draw_text(words, corner + size / 2, {0.5F, 0.5F}, ink, Font::small);
}

void text(std::string_view words, ImU32 ink, Font face) {
  const ImVec2 size(text_width(words, face), ImGui::GetFrameHeight());
  draw_text(words, ImGui::GetCursorScreenPos() + ImVec2(0, size.y / 2), {0, 0.5F}, ink, face);
  ImGui::Dummy(size);
}

void paragraph(std::string_view words, ImU32 ink, Font face) {
  if (words.empty()) return;
  ImGui::PushFont(font(face));
  ImGui::PushStyleColor(ImGuiCol_Text, ink);
  const bool sets_wrap = ImGui::GetCurrentWindow()->DC.TextWrapPos < 0;
  if (sets_wrap) ImGui::PushTextWrapPos();
  ImGui::TextUnformatted(words.begin(), words.end());
  if (sets_wrap) ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
  ImGui::PopFont();
}

void heading(std::string_view words) {
  if (ImGui::GetCursorPosY() > px(20)) ImGui::Dummy({0, px(2)});
  text(words, color::text, Font::bold);
}

void row(std::string_view label, std::string_view help) {
  const float width = px(92);
  text(shortened(label, width), color::dim);
  tip(help);
  ImGui::SameLine(0, width + px(4) - ImGui::GetItemRectSize().x);
}

void fact(std::string_view label, std::string_view value, ImU32 ink) {
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
  row(label);
  const std::string shown = shortened(value, or_rest(0));
  text(shown, ink);
  ImGui::PopStyleVar();
  if (shown != value) tip(value);
  report(label, value);
}

void from_right(float width) {
  ImGui::SameLine();
  ImGui::SetCursorScreenPos(
      {ImGui::GetContentRegionMaxAbs().x - width, ImGui::GetCursorScreenPos().y});
}

void tip(std::string_view help, std::string_view chord) {
  static ImVec2 resting_at;
  static double resting_since = 0;
  if (help.empty() || ImGui::IsAnyItemActive() ||
      !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled))
    return;
  if (ImLengthSqr(ImGui::GetMousePos() - resting_at) > px(4) * px(4) || ImGui::IsMouseReleased(0)) {
    resting_at = ImGui::GetMousePos();
    resting_since = ImGui::GetTime();
  }
  if (const double left = resting_since + tip_delay_s - ImGui::GetTime(); left > 0)
    return redraw_in(left);
  ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(8), px(6)});
  ImGui::BeginTooltip();
  if (ImGui::GetCurrentWindow()->Hidden) redraw_in(0);  // it is measured first, and shown next
  ImGui::PushTextWrapPos(px(320));
  paragraph(help, color::text);
  if (!chord.empty()) {
    ImGui::SameLine(0, px(10));
    ImGui::PushTextWrapPos(FLT_MAX);
    paragraph(chord, color::accent);
    ImGui::PopTextWrapPos();
  }
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
  ImGui::PopStyleVar(2);
}

bool button(const std::string& label, bool is_primary, float width) {
  const Hit hit(label, width != 0 ? or_rest(width) : text_width(label) + px(20));
  hit.fill(is_primary ? faded(color::accent, hit.is_hovered ? 1 : 0.88F)
                      : (hit.is_hovered ? color::hovered : color::control));
  draw_text(label, hit.box.GetCenter(), {0.5F, 0.5F}, is_primary ? color::well : color::text,
            is_primary ? Font::bold : Font::regular);
  return hit.is_clicked;
}

bool flat_button(const std::string& name, Icon icon, bool is_on, ImU32 ink) {
  const Hit hit(name, icon == Icon::none ? text_width(name) + px(14) : ImGui::GetFrameHeight());
  if (is_on || hit.is_hovered) hit.fill(is_on ? color::chosen : color::control);
  if (ink == 0) ink = is_on || hit.is_hovered ? color::text : color::dim;
  if (icon == Icon::none) draw_text(name, hit.box.GetCenter(), {0.5F, 0.5F}, ink);
  draw_icon(icon, hit.box.GetCenter(), ink);
  return hit.is_clicked;
}

bool labelled_button(const std::string& name, std::string_view label, Icon icon, ImU32 ink,
                     bool is_on, float width) {
  const Hit hit(name, width != 0 ? width : text_width(label) + px(36));
  if (is_on || hit.is_hovered) hit.fill(is_on ? color::chosen : color::control);
  const ImU32 plain = is_on || hit.is_hovered ? color::text : color::dim;
  const ImVec2 start(hit.box.Min.x, hit.box.GetCenter().y);
  draw_icon(icon, start + ImVec2(px(14), 0), ink != 0 ? ink : plain);
  draw_text(label, start + ImVec2(px(27), 0), {0, 0.5F}, plain);
  return hit.is_clicked;
}

bool toggle(const std::string& name, bool& is_on) {
  const Hit hit(name, px(28));
  if (hit.is_clicked) is_on = !is_on;
  const ImVec2 middle = hit.box.GetCenter(), half(px(14), px(8));
  hit.list->AddRectFilled(middle - half, middle + half, is_on ? color::accent : color::hovered,
                          half.y);
  hit.list->AddCircleFilled(middle + ImVec2(is_on ? px(6) : -px(6), 0), px(6),
                            is_on ? color::well : (hit.is_hovered ? color::text : color::dim));
  report(name, is_on ? "on" : "off");
  return hit.is_clicked;
}

bool segments(std::span<const std::string> choices, int& chosen, float width) {
  const int before = chosen, count = static_cast<int>(choices.size());
  float spare = or_rest(width);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + ImVec2(spare, ImGui::GetFrameHeight()),
                                            color::well, px(4));
  for (const std::string& choice : choices) spare -= text_width(choice);
  ImGui::BeginGroup();
  for (int i = 0; i < count; ++i) {
    if (i > 0) ImGui::SameLine(0, 0);
    const Hit hit(choices[i], std::floor(text_width(choices[i]) + spare / count));
    if (hit.is_clicked) chosen = i;
    if (i == before) hit.fill(color::chosen);
    draw_text(choices[i], hit.box.GetCenter(), {0.5F, 0.5F},
              i == before || hit.is_hovered ? color::text : color::dim);
  }
  ImGui::EndGroup();
  return chosen != before;
}

bool begin_dropdown(const std::string& name, std::string_view shown, float width, Font face,
                    ImU32 ground) {
  const Hit hit(name, or_rest(width));
  if (hit.is_hovered || ground != 0) hit.fill(hit.is_hovered ? color::hovered : ground);
  const float middle = hit.box.GetCenter().y;
  draw_text(shortened(shown, hit.box.GetWidth() - px(28), face), {hit.box.Min.x + px(8), middle},
            {0, 0.5F}, color::text, face);
  draw_icon(Icon::open, {hit.box.Max.x - px(11), middle}, color::dim);
  report(name, shown);
  if (hit.is_clicked) ImGui::OpenPopup(name.c_str());
  if (!ImGui::IsPopupOpen(name.c_str())) return false;
  const float room = ImGui::GetIO().DisplaySize.y;
  const bool opens_up = middle > room * 0.6F;
  // Its width is known from the frame before, in which a new menu is measured unseen.
  const ImGuiWindow* menu = GImGui->OpenPopupStack[GImGui->BeginPopupStack.Size].Window;
  const float last_x = ImGui::GetIO().DisplaySize.x - px(4) - (menu != nullptr ? menu->Size.x : 0);
  ImGui::SetNextWindowPos({std::max(0.0F, std::min(hit.box.Min.x, last_x)),
                           opens_up ? hit.box.Min.y - px(2) : hit.box.Max.y + px(2)},
                          0, {0, opens_up ? 1.0F : 0.0F});
  ImGui::SetNextWindowSizeConstraints({hit.box.GetWidth(), 0},
                                      {FLT_MAX, (opens_up ? middle : room - middle) - px(24)});
  return ImGui::BeginPopup(name.c_str(), ImGuiWindowFlags_NoMove);
}

bool item(std::string_view label, bool is_chosen, std::string_view note, float fixed_width) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = text_width(label) + (note.empty() ? 0 : text_width(note) + px(28));
  const float height = px(18), right = corner.x + std::max(width, or_rest(0));
  ImGui::PushID(label.begin(), label.end());
  const bool is_clicked =
      ImGui::Selectable("##", is_chosen, fixed_width > 0 ? 0 : ImGuiSelectableFlags_SpanAvailWidth,
                        {std::max(width, fixed_width), height});
  ImGui::PopID();
  report_item(label);
  draw_text(label, {corner.x, corner.y + height / 2}, {0, 0.5F}, color::text);
  draw_text(note, {right, corner.y + height / 2}, {1, 0.5F}, color::dim, Font::small);
  return is_clicked;
}

bool explained_item(std::string_view label, std::string_view words, bool is_chosen) {
  const float label_width = px(104), words_width = px(480);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float height = wrapped_size(words, words_width, Font::small).y + px(4);
  ImGui::PushID(label.begin(), label.end());
  const bool is_clicked =
      ImGui::Selectable("##", is_chosen, 0, {label_width + words_width, std::max(height, px(18))});
  ImGui::PopID();
  report_item(label);
  report(label, words);
  draw_text(label, corner + ImVec2(0, px(9)), {0, 0.5F}, color::text);
  draw_wrapped(words, corner + ImVec2(label_width, px(2)), words_width, color::dim, Font::small);
  return is_clicked;
}

std::optional<std::string> dropdown(const std::string& name, const std::string& shown,
                                    std::span<const std::string> choices, float width) {
  std::optional<std::string> chosen;
  if (!begin_dropdown(name, shown, width)) return chosen;
  for (const std::string& choice : choices)
    if (item(choice, choice == shown)) chosen = choice;
  ImGui::EndPopup();
  return chosen;
}

std::optional<std::string> text_field(const std::string& name, const std::string& shown,
                                      float width, const char* hint) {
  // ImGui has forgotten the text by the time that it says that a field was left.
  static std::string typed;
  static ImGuiID typed_in = 0;
  std::string buffer = shown;
  if (field_to_focus == name) {
    field_to_focus.clear();
    ImGui::SetKeyboardFocusHere();
  }
  ImGui::SetNextItemWidth(or_rest(width));
  if (ImGui::InputTextWithHint(("##" + name).c_str(), hint, &buffer,
                               ImGuiInputTextFlags_AutoSelectAll) ||
      ImGui::IsItemActive()) {
    typed = buffer;
    typed_in = ImGui::GetItemID();
  }
  report_item(name);
  report(name, shown);
  if (!ImGui::IsItemDeactivatedAfterEdit() || typed_in != ImGui::GetItemID() || typed == shown ||
      ImGui::IsKeyPressedMap(ImGuiKey_Escape))
    return std::nullopt;
  return typed;
}

std::optional<double> number_field(const std::string& name, double value, std::string_view unit,
                                   float width) {
  const auto typed = text_field(name, number_text(value, unit), width);
  return typed ? std::optional(typed_number(*typed, unit)) : std::nullopt;
}

void focus_field(const std::string& name) { field_to_focus = name; }

std::optional<float> number(const std::string& name, float value, Range range,
                            std::string_view unit, float width) {
  const float field_width = px(unit.size() > 2 ? 84 : 72);
  ImGui::BeginGroup();
  const bool is_dragged = slider(name, value, range, or_rest(width) - field_width - px(4));
  ImGui::SameLine(0, px(4));
  const std::optional<double> typed = number_field(name, value, unit, field_width);
  ImGui::EndGroup();
  return is_dragged ? std::optional(value) : std::optional<float>(typed);
}

void draw_ground(const ImRect& box, ImU32 ground) {
  ImGuiWindow& window = *ImGui::GetCurrentWindow();
  const float radius = px(4);
  const ImRect inner(ImFloor(box.Min) + ImVec2(radius, radius),
                     ImFloor(box.Max) - ImVec2(radius, radius));
  for (const ImVec2 reach : {ImVec2(radius, 0), ImVec2(0, radius)}) {
    ImRect part(inner.Min - reach, inner.Max + reach);
    part.ClipWithFull(window.ClipRect);
    part.ClipWithFull(ImRect(ImVec2(0, 0), ImGui::GetIO().DisplaySize));
    grounds.emplace_back(part, ground);
  }
  int twelfths = 0;
  for (const ImVec2 centre : {inner.GetBR(), inner.GetBL(), inner.GetTL(), inner.GetTR()}) {
    window.DrawList->PathLineTo(centre);
    window.DrawList->PathArcToFast(centre, radius, twelfths, twelfths + 3);
    window.DrawList->PathFillConvex(ground);
    twelfths += 3;
  }
}

std::vector<std::pair<ImRect, ImU32>> take_grounds() { return std::exchange(grounds, {}); }

ImRect card(const std::function<void()>& contents) {
  ImGuiWindow& window = *ImGui::GetCurrentWindow();
  const ImVec2 corner = ImGui::GetCursorScreenPos(), padding(px(8), px(4));
  const float right = ImGui::GetContentRegionMaxAbs().x;
  window.ContentRegionRect.Max.x -= padding.x;
  ImGui::SetCursorScreenPos(corner + padding);
  ImGui::BeginGroup();
  ImGui::PushTextWrapPos(right - padding.x - window.Pos.x);
  contents();
  ImGui::PopTextWrapPos();
  ImGui::EndGroup();
  window.ContentRegionRect.Max.x += padding.x;
  const bool is_tall = ImGui::GetItemRectSize().y > ImGui::GetFrameHeight();
  const ImRect box(corner, {right, ImGui::GetItemRectMax().y + (is_tall ? padding.x : padding.y)});
  draw_ground(box, color::card);
  ImGui::SetCursorScreenPos({corner.x, box.Max.y - px(2)});
  ImGui::Dummy({});
  return box;
}

}  // namespace depthscope::viewer::ui
