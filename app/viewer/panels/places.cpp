#include <fmt/core.h>

#include "app/viewer/calibrating.h"
#include "app/viewer/panels/panels.h"
#include "app/viewer/saving.h"

namespace depthscope::viewer {
namespace {

using ui::px;

std::string standing_words(const Placing::Member& member) {
  const calibration::Placement& found = member.found;
  if (member.standing == Placing::Standing::unplaced) return "no place";
  if (member.standing == Placing::Standing::given) return "as the source has it";
  if (member.standing == Placing::Standing::by_hand) return "by hand";
  if (!found.pose) return "as before";
  if (!found.is_refined) return "not refined";
  if (found.overlap == 0) return "no overlap";
  return fmt::format("{:.0f}% overlap, {:.1f} mm", 100 * found.overlap, 1000 * found.residual_m);
}

void draw_standing(const std::string& name, const Placing::Member& member) {
  const calibration::Placement& found = member.found;
  const bool is_doubted = found.doubt != calibration::Placement::Doubt::none;
  const bool has_reason = is_doubted || !found.is_refined;
  if (!has_reason && member.has_place()) return ui::fact(name, standing_words(member));
  ui::fact(name, standing_words(member), ui::color::warning);
  if (!has_reason) return;
  const std::string why = fmt::format(
      "{} {}.", name, is_doubted ? words_for(found.doubt) : calibration::unrefined_words);
  ui::paragraph(why, ui::color::warning);
  ui::report(name + " why", why);
}

void draw_hands(Workbench& bench) {
  using Hand = Placing::Hand;
  Placing& placing = bench.opened.placing();
  const size_t camera =
      placing.hand() == Hand::none ? bench.selection.camera() : placing.camera_in_hand();
  if (camera == 0) return ui::paragraph("Choose any camera but the first to place it by hand.");
  const auto offer = [&](Hand hand, const char* label, const char* help) {
    const bool is_held = placing.hand() == hand;
    if (ui::flat_button(label, ui::Icon::none, is_held))
      placing.take(is_held ? Hand::none : hand, camera);
    ui::tip(help);
  };
  ui::row("By hand", "Places " + bench.opened.stream()->camera_name(camera));
  offer(Hand::points, "Points", "Click three points, each in this camera and then in a placed one");
  ImGui::SameLine(0, px(2));
  offer(Hand::move, "Move", "Drag this camera in a 3D view");
  ImGui::SameLine(0, px(2));
  offer(Hand::turn, "Turn", "Drag in a 3D view to turn it about what it looks at");
}

void offer_levelling(Workbench& bench) {
  Placing& placing = bench.opened.placing();
  if (!placing.has_floor()) return;
  ui::row("Level floor", "Moves the whole rig so that the floor is level, at y = 0");
  if (bool is_level = placing.is_level(); ui::toggle("Level floor", is_level)) {
    placing.set_level(is_level);
    bench.look.survey_again();
  }
}

void offer_next_steps(Workbench& bench) {
  const bool has_changes = bench.opened.placing().has_changes();
  const bool is_live = bench.opened.stream()->is_live();
  const float third = (ImGui::GetContentRegionAvail().x - px(12)) / 3;
  if (ui::button("Refine", false, third))
    bench.tasks.later([&bench] { start_calibrating(bench, true); });
  ui::tip("Take these places as rough ones, and improve on them");
  ImGui::SameLine();
  if (ui::button("Discard", false, third)) bench.tasks.later([&bench] { discard_places(bench); });
  ui::tip("Go back to the places that the source has");
  if (!has_changes) return;
  if (is_live)
    return ui::paragraph(
        "Only points, meshes and blends show these places. To save them, record the rig and "
        "calibrate the recording.");
  ImGui::SameLine();
  if (ui::button("Save…", true, third)) bench.tasks.later([&bench] { save_places(bench); });
  ui::tip("Write a description with these places, and open it");
  ui::paragraph("The model and exports take these places once they are saved.");
}

}  // namespace

void offer_calibration(Workbench& bench) {
  if (ui::button("Calibrate", false, -1) && !is_calibrating(bench))
    bench.tasks.later([&bench] { start_calibrating(bench, false); });
  ui::tip("Find where the cameras stand from what they see in common. Keep the scene still");
}

void draw_places(Workbench& bench) {
  const std::vector<Placing::Member>& members = bench.opened.placing().members();
  if (members.empty()) {
    if (ui::button("Adjust the places", false, -1))
      bench.tasks.later([&bench] { discard_places(bench); });
    return ui::tip("Place cameras by hand, or refine the places that they have");
  }
  ui::heading("Places");
  const ui::Scope scope("places");
  ui::report("busy", is_calibrating(bench) ? "yes" : "no");
  if (is_calibrating(bench)) {
    ui::text("Calibrating…", ui::color::dim);
    return;
  }
  for (size_t camera = 0; camera < members.size(); ++camera)
    draw_standing(bench.opened.stream()->camera_name(camera), members[camera]);
  draw_hands(bench);
  offer_levelling(bench);
  offer_next_steps(bench);
}

}  // namespace depthscope::viewer
