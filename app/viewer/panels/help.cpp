#include <algorithm>
#include <cmath>
#include <utility>

#include "app/viewer/panels/panels.h"

namespace depthscope::viewer {
namespace {

using ui::px;

struct KeyRow {
  std::string_view group, keys, help;
};

std::vector<KeyRow> key_rows() {
  std::vector<KeyRow> rows;
  for (const Action& action : all_actions())
    rows.push_back({action.group, action.chords[0], action.help});
  rows.insert(rows.end(), {{"Mouse", "Drag", "Pan, or orbit in 3D"},
                           {"Mouse", "Right drag", "Pan, with any tool"},
                           {"Mouse", "Right click", "With Select, drop a thing"},
                           {"Mouse", "Wheel", "Zoom about the cursor"},
                           {"Mouse", "Double click", "Fit, or set the pivot in 3D"}});
  return rows;
}

float widest(std::span<const KeyRow> rows, std::string_view KeyRow::* part) {
  float width = 0;
  for (const KeyRow& row : rows)
    width = std::max(width, ui::text_width(row.*part, ui::Font::small));
  return width;
}

float help_offset(std::span<const KeyRow> rows) { return widest(rows, &KeyRow::keys) + px(10); }

float column_width(std::span<const KeyRow> rows) {
  return help_offset(rows) + widest(rows, &KeyRow::help);
}

// About equal, with each group whole.
std::vector<std::span<const KeyRow>> in_columns(std::span<const KeyRow> rows, size_t count) {
  std::vector<std::span<const KeyRow>> columns;
  for (; !rows.empty(); rows = rows.subspan(columns.back().size()), --count) {
    size_t length = count == 1 ? rows.size() : rows.size() * 7 / 8 / count + 1;
    while (length < rows.size() && rows[length].group == rows[length - 1].group) ++length;
    columns.push_back(rows.first(length));
  }
  return columns;
}

void draw_column(std::span<const KeyRow> rows) {
  const ImVec2 offset(help_offset(rows), 0), size(column_width(rows), px(12));
  std::string_view group;
  ImGui::BeginGroup();
  for (const KeyRow& row : rows) {
    if (std::exchange(group, row.group) != row.group) ui::heading(group);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ui::draw_text(row.keys, corner, {}, ui::color::accent, ui::Font::small);
    ui::draw_text(row.help, corner + offset, {}, ui::color::text, ui::Font::small);
    ImGui::Dummy(size);
    ui::report(std::string("key ").append(row.keys), row.help);
  }
  ImGui::EndGroup();
}

}  // namespace

void draw_help(bool opens) {
  if (opens) ImGui::OpenPopup("help");
  const ImVec2 room = ImGui::GetIO().DisplaySize - ImVec2(px(8), px(8));
  ImGui::SetNextWindowPos(ImGui::GetIO().DisplaySize / 2, 0, {0.5F, 0.5F});
  ImGui::SetNextWindowSizeConstraints({}, room);
  if (!ImGui::BeginPopup("help", ImGuiWindowFlags_NoMove)) return;
  const std::vector<KeyRow> rows = key_rows();
  // With fewer columns it scrolls.
  std::vector<std::span<const KeyRow>> columns;
  float spare = -1;
  for (size_t count = 3; count > 0 && spare < px(12) * count; --count) {
    columns = in_columns(rows, count);
    spare = room.x - 2 * ImGui::GetStyle().WindowPadding.x;
    for (const std::span<const KeyRow> column : columns) spare -= column_width(column);
  }
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(room.y < px(560) ? 4 : 6)});
  for (size_t i = 0; i < columns.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, std::min(px(28), std::floor(spare / (columns.size() - 1))));
    draw_column(columns[i]);
  }
  ImGui::PopStyleVar();
  ui::report("help scrolls", ImGui::GetScrollMaxX() + ImGui::GetScrollMaxY() > 0 ? "yes" : "no");
  if (!ImGui::IsWindowAppearing() && ImGui::GetIO().InputQueueCharacters.contains('?'))
    ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace depthscope::viewer
