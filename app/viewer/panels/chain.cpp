#include <algorithm>
#include <map>

#include "app/viewer/panels/panels.h"
#include "app/viewer/state/chain_edits.h"
#include "io/support/lines.h"

namespace depthscope::viewer {
namespace {

using ui::px;

void offer_built_ins(Workbench& bench) {
  static const auto abouts = [] {
    std::map<std::string, std::string> all;
    for (const std::string& name : built_in_presets()) all[name] = load_preset(name).about();
    return all;
  }();
  const Document::Origin& origin = bench.document.origin();
  for (const auto& [name, about] : abouts) {
    const std::string first_sentence = about.substr(0, about.find(". "));
    if (ui::explained_item(name, trim(first_sentence, "."), !origin.is_file && name == origin.name))
      bench.load_preset(name);
    if (first_sentence != about) ui::tip(about);
  }
}

void preset_row(Workbench& bench) {
  const Document& document = bench.document;
  const Document::Origin& origin = document.origin();
  const std::string name(file_name_of(origin.name));
  if (ui::begin_dropdown("Preset", document.is_modified() ? name + " •" : name, -px(112))) {
    offer_built_ins(bench);
    ImGui::Separator();
    for (const char* action : {"Load…", "Save as…", "Copy as command"}) action_item(bench, action);
    ImGui::EndPopup();
  }
  ui::tip(origin.name + (document.is_modified() ? ", with unsaved changes" : "") +
          ". Choose another preset here");
  const auto history_button = [&](const char* action, ui::Icon icon, bool is_possible) {
    ImGui::SameLine(0, px(3));
    ImGui::BeginDisabled(!is_possible);
    action_button(bench, action, icon);
    ImGui::EndDisabled();
  };
  history_button("Undo", ui::Icon::undo, document.can_undo());
  history_button("Redo", ui::Icon::redo, document.can_redo());
  ImGui::SameLine(0, px(6));
  offer(bench, "Save", ui::button("Save", document.is_modified(), -1));
}

void add_menu(Workbench& bench) {
  ImGui::BeginDisabled(bench.snapshot() == nullptr);
  const bool is_open = ui::begin_dropdown("Add a pass", "Add a pass", 0);
  if (is_open) {
    std::string_view group;
    ImGui::BeginGroup();
    constexpr int most_rows = 13;  // what a small window has room for
    int rows = 0;
    for (const Pass& pass : all_passes()) {
      if (std::exchange(group, pass.group) != pass.group) {
        if (rows > 0 && rows + std::ranges::count(all_passes(), group, &Pass::group) >= most_rows) {
          ImGui::EndGroup();
          ImGui::SameLine(0, px(20));
          ImGui::BeginGroup();
          rows = 0;
        }
        ui::text(group, ui::color::dim, ui::Font::small);
        ++rows;
      }
      ++rows;
      const bool is_chosen = ui::item(pass.type, false, {}, px(130));
      ui::tip(pass.help);
      if (!is_chosen) continue;
      bench.edit([&](Preset& preset) {
        const size_t position = add_pass(preset, pass, bench.snapshot()->plan->shape);
        bench.selection.open_pass(preset.passes[position].id, true);
        bench.panes.reveal_pass(preset.passes[position].id);
      });
    }
    ImGui::EndGroup();
    ImGui::EndPopup();
  }
  ImGui::EndDisabled();
}

}  // namespace

void draw_chain(Workbench& bench) {
  preset_row(bench);
  ImGui::BeginChild("cards", {0, -ImGui::GetFrameHeightWithSpacing()});
  const Preset preset = bench.document.preset();  // a copy, since the cards edit it
  std::string labels;
  for (size_t position = 0; position < preset.passes.size(); ++position) {
    draw_pass_card(bench, preset, position);
    labels += (labels.empty() ? "" : ",") + preset.label(position);
  }
  ui::report("chain", labels);
  if (preset.passes.empty())
    ui::paragraph("There are no passes, so the views show the source as it is.");
  ImGui::EndChild();
  add_menu(bench);
}

}  // namespace depthscope::viewer
