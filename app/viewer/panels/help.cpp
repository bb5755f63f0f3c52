#include "app/viewer/panels/panels.h"

namespace depthscope::viewer {
namespace {

using ui::px;

void key_row(std::string_view keys, std::string_view help) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ui::draw_text(keys, corner, {}, ui::color::accent, ui::Font::small);
  ui::draw_text(help, corner + ImVec2(px(92), 0), {}, ui::color::text, ui::Font::small);
  ImGui::Dummy({px(92) + ui::text_width(help, ui::Font::small), px(12)});
  ui::report(std::string("key ").append(keys), help);
}

}  // namespace

void draw_help(bool opens) {
  if (opens) ImGui::OpenPopup("help");
  ImGui::SetNextWindowPos(ImGui::GetIO().DisplaySize / 2, 0, {0.5F, 0.5F});
  ImGui::SetNextWindowSizeConstraints({}, ImGui::GetIO().DisplaySize - ImVec2(px(16), px(16)));
  if (!ImGui::BeginPopup("help", ImGuiWindowFlags_NoMove | ImGuiWindowFlags_HorizontalScrollbar))
    return;
  constexpr int rows_in_a_column = 18;
  int rows = 0;
  std::string_view group;
  ImGui::BeginGroup();
  for (const Action& action : all_actions()) {
    if (std::exchange(group, action.group) != action.group) {
      if (rows >= rows_in_a_column) {
        ImGui::EndGroup();
        ImGui::SameLine(0, px(28));
        ImGui::BeginGroup();
        rows = 0;
      }
      ui::heading(group);
    }
    key_row(action.chords[0], action.help);
    ++rows;
  }
  ui::heading("Mouse");
  key_row("Drag", "Pan, or orbit in 3D");
  key_row("Right drag", "Pan, with any tool");
  key_row("Wheel", "Zoom about the cursor");
  key_row("Double click", "Fit, or set the pivot in 3D");
  ImGui::EndGroup();
  if (!ImGui::IsWindowAppearing() && ImGui::GetIO().InputQueueCharacters.contains('?'))
    ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace depthscope::viewer
