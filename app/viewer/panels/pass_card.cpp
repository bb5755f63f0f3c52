#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/viewer/fitting.h"
#include "app/viewer/panels/panels.h"
#include "app/viewer/state/chain_edits.h"
#include "io/support/lines.h"

namespace depthscope::viewer {
namespace {

using ui::Icon;
using ui::px;

// One pass in the side panel: a header that is always there, and settings that fold away.
class Card {
  using State = PassStatus::State;

 public:
  Card(Workbench& bench, const Preset& preset, size_t position)
      : bench_(bench),
        preset_(preset),
        position_(position),
        entry_(preset.passes[position]),
        snapshot_(bench.snapshot()),
        status_(snapshot_ != nullptr ? snapshot_->status(entry_.id) : nullptr) {}

  void draw() {
    header();
    cameras();
    obstacle();
    if (bench_.selection.open_pass() != entry_.id) return;
    ui::paragraph(entry_.pass->help);
    const Pass& pass = *entry_.pass;
    if (pass.find_parameter("near") >= 0 && pass.find_parameter("far") >= 0) depth_dropper();
    if (pass.type == "box_mask") box_buttons();
    if (pass.type == "select") select_button();
    for (size_t i = 0; i < entry_.values.size(); ++i) draw_parameter(bench_, entry_, i);
    ImGui::Dummy({0, px(1)});
    wiring();
  }

 private:
  void edit(const std::function<void(PassEntry&)>& change) { bench_.edit_pass(entry_.id, change); }
  void move_to(size_t position) {
    bench_.edit([&](Preset& preset) { move_pass(preset, position_, position); });
  }

  // A fused kernel's time is shared by the passes in it.
  [[nodiscard]] std::pair<std::string, std::string> cost() const {
    if (status_ == nullptr) return {};
    if (status_->state == State::unread)
      return {"idle", "Nothing on screen depends on it. The eye shows its output"};
    if (status_->state == State::free) return {"free", status_->reason};
    const std::vector<Step>& steps = snapshot_->plan->steps;
    const ptrdiff_t step = std::ranges::find(steps, entry_.id, &Step::entry_id) - steps.begin();
    for (const StageTime& time : snapshot_->times)
      if (step < std::ssize(steps) && step >= time.first_step &&
          step < time.first_step + time.step_count)
        return {fmt::format("{:.2f} ms", time.ms),
                time.step_count == 1 ? "Its time on the last frame"
                                     : fmt::format("The time of one kernel that runs it with {}",
                                                   counted(time.step_count - 1, "other step"))};
    return {};
  }

  void header() {
    bool is_on = entry_.enabled;
    if (ui::toggle("switch", is_on)) {
      edit([&](PassEntry& entry) { entry.enabled = is_on; });
      if (is_on) {
        bench_.selection.open_pass(entry_.id);
        bench_.panes.reveal_pass(entry_.id);
      }
    }
    ui::tip("Switch this pass on or off");
    ImGui::SameLine(0, px(2));
    bench_.selection.renamed_pass() == entry_.id ? name_field() : title();
    view_button("View", Icon::eye, std::nullopt, "View this pass's output");
    view_button("Change", Icon::difference, render::Comparison::difference,
                "View what this pass changed");
    ImGui::SameLine(0, 0);
    if (ui::flat_button("More", Icon::more)) ImGui::OpenPopup("menu");
    menu();
  }

  void title() {
    const bool is_open = bench_.selection.open_pass() == entry_.id;
    const float height = ImGui::GetFrameHeight();
    if (ImGui::InvisibleButton("title", {ImGui::GetContentRegionAvail().x - 3 * height, height}))
      bench_.selection.open_pass(is_open ? 0 : entry_.id);
    ui::report_item("title");
    const ImRect box(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    const std::string label = preset_.label(position_);
    const auto [time, about_time] = cost();
    const float time_width = ui::text_width(time, ui::Font::small) + px(8), y = box.GetCenter().y;
    ui::tip(ImGui::GetMousePos().x > box.Max.x - time_width
                ? about_time
                : fmt::format("{}: {}. Drag to reorder", entry_.pass->type, entry_.pass->help));
    if (ImGui::BeginDragDropSource(ImGuiDragDropFlags_SourceNoHoldToOpenOthers)) {
      ImGui::SetDragDropPayload("pass", &position_, sizeof position_);
      ui::paragraph(label, ui::color::text, ui::Font::bold);
      ImGui::EndDragDropSource();
    }
    ui::draw_icon(is_open ? Icon::open : Icon::closed, {box.Min.x + px(10), y}, ui::color::dim);
    ui::draw_text(ui::shortened(label, box.GetWidth() - px(20) - time_width, ui::Font::bold),
                  {box.Min.x + px(20), y}, {0, 0.5F},
                  entry_.enabled ? ui::color::text : ui::color::dim, ui::Font::bold);
    ui::draw_text(time, {box.Max.x - px(4), y}, {1, 0.5F}, ui::color::dim, ui::Font::small);
    ui::report("time", time);
  }

  void view_button(const char* name, Icon icon, std::optional<render::Comparison> comparison,
                   const char* help) {
    const std::span<Pane> panes = bench_.panes.on_screen();
    const auto showing = std::ranges::find_if(panes, [&](const Pane& pane) {
      return pane.pass == entry_.id && pane.comparison.has_value() == comparison.has_value();
    });
    ImGui::SameLine(0, 0);
    if (ui::flat_button(name, icon, showing != panes.end())) {
      if (showing == panes.end()) {
        bench_.panes.show({.pass = entry_.id, .comparison = comparison});
      } else {
        showing->leave_pass();
      }
    }
    ui::tip(help);
  }

  void menu() {
    if (!ImGui::BeginPopup("menu")) return;
    if (ui::item("Rename")) {
      bench_.selection.rename_pass(entry_.id);
      ui::focus_field("name");
    }
    if (position_ > 0 && ui::item("Move up")) move_to(position_ - 1);
    if (position_ + 1 < preset_.passes.size() && ui::item("Move down")) move_to(position_ + 1);
    if (preset_.passes.size() < max_passes && ui::item("Duplicate"))
      bench_.edit([&](Preset& preset) { duplicate_pass(preset, position_); });
    camera_items();
    if (ui::item("Reset settings"))
      edit([](PassEntry& entry) { entry.values = PassEntry(*entry.pass).values; });
    ImGui::Separator();
    if (ui::item("Remove"))
      bench_.edit([&](Preset& preset) { preset.passes.erase(preset.passes.begin() + position_); });
    ImGui::EndPopup();
  }

  void camera_items() {
    const Stream& stream = *bench_.opened.stream();
    const std::string& camera = stream.camera_name(bench_.selection.camera());
    const bool is_shared =
        stream.camera_count() > 1 && entry_.is_for(camera) && entry_.only.size() != 1;
    if (is_shared && preset_.passes.size() < max_passes && ui::item("Set apart for " + camera))
      bench_.edit([&](Preset& preset) {
        set_pass_apart(preset, position_, camera);
        bench_.selection.open_pass(preset.passes[position_ + 1].id);
      });
    if (!(entry_.only.empty() && entry_.except.empty()) && ui::item("For every camera"))
      edit([](PassEntry& entry) { entry.only = entry.except = {}; });
  }

  void cameras() const {
    if (entry_.only.empty() && entry_.except.empty()) return;
    std::string words =
        entry_.only.empty() ? "Every camera" : fmt::format("Only {}", fmt::join(entry_.only, ", "));
    if (!entry_.except.empty()) words += fmt::format(" but {}", fmt::join(entry_.except, ", "));
    ui::paragraph(words);
    ui::report("cameras", words);
  }

  void obstacle() {
    if (status_ == nullptr || !entry_.enabled || !entry_.is_for(snapshot_->plan->shape.camera_name))
      return;
    const bool is_broken = status_->state == State::broken;
    if (!is_broken && status_->state != State::bypassed) return;
    ui::paragraph((is_broken ? "Cannot run: " : "Bypassed: ") + status_->reason,
                  is_broken ? ui::color::error : ui::color::warning);
    ui::report("problem", status_->reason);
    if (!is_broken && status_->reason.ends_with("switched off") &&
        ui::button("Switch on what it needs")) {
      bench_.edit(
          [&](Preset& preset) { switch_on_inputs(preset, position_, snapshot_->plan->shape); });
      bench_.panes.reveal_pass(entry_.id);
    }
  }

  void depth_dropper() {
    const Dropper dropper{entry_.id};
    const bool is_held = bench_.selection.dropper() == dropper;
    if (ui::labelled_button("Pick a depth", "Pick a depth", Icon::dropper, 0, is_held))
      bench_.selection.toggle_dropper(dropper);
    ui::tip("Click something in the picture to set near and far around it");
  }

  void box_buttons() {
    bench_.opened.want(bench_.input_of(entry_.id, Kind::depth), true);  // ready for a click
    if (ui::labelled_button("Fit to the scene", "Fit to the scene", Icon::rectangle, 0, false))
      fit_box(bench_, entry_.id, std::nullopt);
    ui::tip("Stand the box on the floor, round all that is seen");
    ImGui::SameLine(0, px(2));
    const Dropper dropper{entry_.id, Dropper::Sets::box};
    if (ui::labelled_button("Pick a thing", "Pick a thing", Icon::dropper, 0,
                            bench_.selection.dropper() == dropper))
      bench_.selection.toggle_dropper(dropper);
    ui::tip("Click something in the picture to stand the box on the floor round it");
  }

  void select_button() {
    const bool is_held = bench_.selection.is_selecting();
    if (ui::labelled_button("Select", "Click to keep or drop", Icon::wand, 0, is_held))
      bench_.selection.take_tool(is_held ? Tool::move : Tool::select);
    offer(bench_, "Select", false);
  }

  // `initial` is what is read when nothing is named; empty makes the input optional.
  std::optional<std::string> input_menu(const std::string& key, const std::string& named,
                                        const std::string& initial, std::span<const Kind> kinds,
                                        std::string_view help, float width) {
    const std::string& current = named.empty() ? initial : named;
    const bool is_culprit = status_ != nullptr && status_->culprit == key;
    std::optional<std::string> chosen;
    if (!ui::begin_dropdown(key, current.empty() ? "none" : current, width, ui::Font::regular,
                            is_culprit ? ui::faded(ui::color::error, 0.35F) : ui::color::control)) {
      ui::tip(help);
      return chosen;
    }
    if (initial.empty() && ui::item("none", current.empty())) chosen = "";
    const auto fitting = status_ != nullptr
                             ? names_of_kinds(*snapshot_->plan, status_->available, kinds)
                             : std::vector<std::string>();
    for (const std::string& name : fitting)
      if (ui::item(name, name == current)) chosen = name == initial ? "" : name;
    if (fitting.empty()) ui::text("No pass before it gives a plane that fits", ui::color::dim);
    ImGui::EndPopup();
    return chosen;
  }

  void wiring() {
    const Pass& pass = *entry_.pass;
    ui::row("in → out", "The plane that it works on, and the one that it writes");
    const float half = std::floor((ImGui::GetContentRegionAvail().x - px(28)) / 2);
    if (const auto name = input_menu("in", entry_.in, pass.initial_in(), pass.kinds_taken(),
                                     "The plane that it works on", half))
      edit([&](PassEntry& entry) { entry.in = *name; });
    ImGui::SameLine();
    if (const auto typed = ui::text_field("out", entry_.out, half,
                                          status_ != nullptr ? status_->out_name.c_str() : ""))
      edit([&](PassEntry& entry) {
        entry.out = trim(*typed);
        if (!entry.out.empty()) check_plane_name(entry.out);
      });
    ui::tip("The plane that it writes. A new name keeps the input for later passes");
    for (size_t i = 0; i < pass.inputs.size(); ++i) {
      const Input& input = pass.inputs[i];
      ui::row(input.key, input.help);
      if (const auto name = input_menu(input.key, entry_.inputs[i], input.initial, input.kinds,
                                       input.help, -px(22)))
        edit([&](PassEntry& entry) { entry.inputs[i] = *name; });
    }
  }

  void name_field() {
    const auto typed = ui::text_field("name", entry_.name, -3 * ImGui::GetFrameHeight(),
                                      entry_.pass->type.c_str());
    if (typed)
      bench_.edit(
          [&](Preset& preset) { rename_pass(preset, position_, std::string(trim(*typed))); });
    if (ImGui::IsItemDeactivated()) bench_.selection.rename_pass(0);
  }

  Workbench& bench_;
  const Preset& preset_;
  size_t position_;
  const PassEntry& entry_;
  const Snapshot* snapshot_;
  const PassStatus* status_;
};

}  // namespace

void draw_pass_card(Workbench& bench, const Preset& preset, size_t position) {
  const uint64_t id = preset.passes[position].id;
  const ui::Scope scope(preset.label(position), static_cast<ImGuiID>(id));
  const ImRect box = ui::card([&] { Card(bench, preset, position).draw(); });
  if (bench.selection.take_scroll(id))
    ImGui::ScrollToBringRectIntoView(ImGui::GetCurrentWindow(), box);
  if (!ImGui::BeginDragDropTargetCustom(box, ImGui::GetID("target"))) return;
  if (const ImGuiPayload* dropped = ImGui::AcceptDragDropPayload("pass"))
    bench.edit([&](Preset& changed) {
      move_pass(changed, *static_cast<const size_t*>(dropped->Data), position);
    });
  ImGui::EndDragDropTarget();
}

}  // namespace depthscope::viewer
