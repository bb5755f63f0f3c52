#include "app/viewer/views/select_tool.h"

#include <fmt/core.h>

#include <cstdlib>

#include "app/viewer/state/chain_edits.h"
#include "app/viewer/state/clicks.h"

namespace depthscope::viewer {
namespace {

using ui::px;

bool was_clicked(ImGuiMouseButton button) {
  return ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(button) &&
         ImGui::GetIO().MouseDragMaxDistanceSqr[button] < px(5) * px(5);
}

// Between frames. Whatever it takes to give the click a pass is part of the click's own step.
void give_click(Workbench& bench, const Spot& reading, const Click& click, bool keeps) {
  // A click is a point of the rig, and would be left behind.
  if (bench.opened.placing().has_changes())
    fail("The cameras' new places are not saved; save or discard them in the Source tab");
  const std::string& camera = bench.opened.stream()->camera_name(reading.lane);
  const auto select_in = [&](const Preset& preset) {
    return find_select(preset, camera, bench.selection.open_pass());
  };
  uint64_t id = 0;
  const auto add = [&](Preset& preset) {
    const PassEntry* select = select_in(preset);
    const size_t position =
        select != nullptr
            ? *position_of(preset, select->id)
            : add_cutting_out(preset, bench.opened.snapshot(reading.lane)->plan->shape);
    // About the size of a mark.
    add_click(preset.passes[position], click, keeps, 0.03F * reading.depth_m);
    id = preset.passes[position].id;
  };
  const Document& document = bench.document;
  const bool had_select = select_in(document.preset()) != nullptr;
  const char* undoing = "Ctrl+Z takes it back";
  const bool has_color = bench.opened.snapshot(reading.lane)->plan->shape.find("color") != nullptr;
  if (!had_select && has_color && !document.origin().is_file && !document.is_modified()) {
    bench.load_preset_now("cutout", add);
    bench.notices.tell(fmt::format("Loaded the preset cutout, with this click. {}", undoing));
  } else {
    Preset changed = document.preset();
    add(changed);
    bench.document.edit(std::move(changed));
    bench.document.end_gesture();
    if (!had_select)
      bench.notices.tell(fmt::format("Added the passes that cut it out. {}", undoing));
  }
  bench.selection.open_pass(id, true);
  bench.panes.reveal_pass(id);
}

void select_at(Workbench& bench, const std::optional<Spot>& spot, bool keeps) {
  const std::optional<Spot> reading =
      spot ? reading_near(*spot, bench.opened.inspect(bench.pointed_plane(), spot->lane))
           : std::nullopt;
  if (!reading) return bench.notices.tell("There is no depth reading near there; click elsewhere");
  const Click click = click_at(*reading, bench.opened.inspect("raw_color", reading->lane),
                               bench.opened.snapshot(reading->lane)->index);
  bench.tasks.later([&bench, reading, click, keeps, stream = bench.opened.stream().get()] {
    if (bench.opened.stream().get() == stream) give_click(bench, *reading, click, keeps);
  });
}

// A pixel is one of `depth`, which the pass reads.
Spot spot_of(const Click& click, size_t camera, const HostPlane& depth) {
  if (click.is_pixel)
    return spot_at(camera, depth.camera,
                   {static_cast<int>(click.place.x), static_cast<int>(click.place.y)}, depth, 1);
  // A camera of its own looks straight at the place, wherever in the rig that is.
  return Spot{.lane = camera,
              .camera = {.to_rig = {.translation = click.place - Vec3{0, 0, 1}}},
              .is_fixed = true};
}

void draw_click(ImVec2 centre, bool keeps, float opacity) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImU32 ink = ui::faded(ui::color::well, opacity);
  centre = ImFloor(centre);
  list.AddCircleFilled(centre, px(9), ui::faded(ui::color::shade, 0.8F * opacity), 24);
  list.AddCircleFilled(centre, px(7),
                       ui::faded(keeps ? ui::color::good : ui::color::error, opacity), 24);
  list.AddRectFilled(centre - ImVec2(px(4), px(1)), centre + ImVec2(px(4), px(1)), ink);
  if (keeps) list.AddRectFilled(centre - ImVec2(px(1), px(4)), centre + ImVec2(px(1), px(4)), ink);
}

}  // namespace

void use_select(const View& view, const FindSpot& spot) {
  Workbench& bench = view.bench;
  // Ready for a click.
  bench.opened.want(bench.pointed_plane(), true);
  bench.opened.want("raw_color", true);
  if (view.index == bench.panes.active()) view.prompt("Click to keep. Right click to drop");
  const bool is_left = was_clicked(ImGuiMouseButton_Left);
  if (is_left || was_clicked(ImGuiMouseButton_Right))
    select_at(bench, spot(), is_left && !ImGui::GetIO().KeyShift);
}

void draw_clicks(const View& view, const PlaceSpot& place) {
  Workbench& bench = view.bench;
  const PassEntry* select = bench.selection.is_selecting() ? bench.select_pass() : nullptr;
  const size_t camera = bench.selection.camera();
  if (select == nullptr || bench.snapshot() == nullptr) return;
  const HostPlane depth = bench.opened.inspect(bench.pointed_plane(), camera);
  for (const std::string_view key : {"keep", "drop"}) {
    const std::vector<Click> clicks = clicks_in(std::get<std::vector<float>>(select->value(key)));
    for (size_t i = 0; i < clicks.size(); ++i) {
      // A place in the rig is soon nowhere near its thing when the rig moves.
      const int64_t age = std::abs(bench.snapshot()->index - clicks[i].frame);
      if ((bench.look.has_poses && age > 2) || (clicks[i].is_pixel && !depth)) continue;
      const std::optional<Vec2> at = place(spot_of(clicks[i], camera, depth));
      if (!at) continue;
      draw_click(to_im(*at), key == "keep", age <= recent_frames ? 1 : 0.5F);
      ui::report_place(fmt::format("{} {}", key, i), {to_im(*at), to_im(*at)});
    }
  }
}

}  // namespace depthscope::viewer
