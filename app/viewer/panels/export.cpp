#include <fmt/core.h>

#include <algorithm>

#include "app/viewer/panels/panels.h"
#include "app/viewer/saving.h"

namespace depthscope::viewer {
namespace {

using ui::px;

void folder_row(Workbench& bench) {
  std::string& folder = bench.preferences.export_folder;
  ui::row("Folder");
  if (const auto typed = ui::text_field("Folder", folder, -px(26)); typed && !typed->empty())
    folder = typed_path(*typed);
  ui::tip(folder + ". Each export gets a new name here, so nothing is replaced");
  ImGui::SameLine(0, px(2));
  if (ui::flat_button("Choose the folder", ui::Icon::folder))
    bench.requests.file = {"Export to", FileRequest::Mode::folder, folder,
                           [&folder](const std::string& chosen) { folder = chosen; }};
  ui::tip("Choose the folder");
}

void plane_switches(Workbench& bench) {
  if (bench.snapshot() == nullptr) return;
  const Plan& plan = *bench.snapshot()->plan;
  std::vector<std::string> chosen = planes_to_export(bench);
  const ui::Scope scope("planes");
  ui::row("Planes", "Until you choose, they are the preset's outputs and those on screen");
  ImGui::BeginGroup();
  for (const auto& [name, plane] : plan.names) {
    if (plane == no_plane) continue;
    bool is_on = std::ranges::count(chosen, name) > 0;
    if (ui::toggle(name, is_on)) {
      is_on ? chosen.push_back(name) : void(std::erase(chosen, name));
      bench.exports.planes = chosen;
    }
    if (is_on && bench.opened.stream()->is_live()) bench.opened.want(name);
    ImGui::SameLine();
    ui::text(name, is_on ? ui::color::text : ui::color::dim);
  }
  ImGui::EndGroup();
}

void publishing_rows(Workbench& bench) {
  std::string& address = bench.exports.ros2_address;
  bool is_on = !bench.opened.ros2_address().empty();
  const char* help =
      "Publishes the planes chosen above, else the preset's outputs, as you tune. Anyone in the "
      "ROS 2 domain can see them";
  ui::row("Publish", help);
  bool has_changed = ui::toggle("Publish", is_on);
  ui::tip(help);
  ui::row("Address");
  if (const auto typed = ui::text_field("Address", address); typed && !typed->empty()) {
    address = *typed;
    has_changed = true;
  }
  ui::tip("A namespace and settings may follow, as in ros2:/clean,cloud");
  if (has_changed) bench.notices.attempt([&] { bench.opened.publish_to(is_on ? address : ""); });
}

}  // namespace

void draw_export(Workbench& bench) {
  const bool has_model = bench.modelling.status().triangles > 0;
  if (has_model) draw_model_export(bench);
  ui::heading("Frames");
  folder_row(bench);
  const std::vector<std::string> formats{"png", "npy", "ply", "mcap"};
  int format = static_cast<int>(std::ranges::find(formats, bench.exports.format) - formats.begin());
  ui::row("Format");
  if (ui::segments(formats, format)) bench.exports.format = formats[format];
  ui::tip(
      "png: images, with 16-bit depth. npy: exact floats. ply: coloured clouds. mcap: one ROS 2 "
      "recording");
  if (bench.exports.format != "ply") plane_switches(bench);
  if (bench.look.has_poses) {
    const char* help = "PLY points are placed by each frame's pose, not in the rig's coordinates";
    ui::row("Clouds in world", help);
    ui::toggle("Clouds in world", bench.exports.is_in_world);
    ui::tip(help);
  }
  if (!bench.opened.stream()->is_live()) {
    const char* help = "Frames that cannot be read are left out, and do not end the export";
    ui::row("Skip damaged", help);
    ui::toggle("Skip damaged", bench.exports.skips_damaged);
    ui::tip(help);
  }
  const char* faces_help = "PLY points are joined into triangles, as the mesh view shows them";
  ui::row("Faces", faces_help);
  ui::toggle("Faces", bench.exports.has_faces);
  ui::tip(faces_help);
  ImGui::Dummy({0, px(2)});
  const float half = (ImGui::GetContentRegionAvail().x - px(6)) / 2;
  offer(bench, "This frame", ui::button("This frame", true, half));
  if (!bench.opened.stream()->is_live()) {
    const Transport& range = bench.opened.status().transport;
    ImGui::SameLine();
    if (ui::button(fmt::format("Frames {} to {}", range.first, range.end - 1), true, half))
      bench.tasks.later([&bench] { export_range(bench); });
    ui::tip("Export the loop range in the background. Set it on the timeline", "[ ]");
  }

  ui::heading("More");
  offer(bench, "This cloud", ui::button("This cloud as PLY", false, half));
  ImGui::SameLine();
  offer(bench, "Screenshot", ui::button("Screenshot", false, half));
  offer(bench, "Copy as command", ui::button("Copy as command", false, -1));
  ui::paragraph(
      "The command writes the same bytes as an export of the loop range, with no window.");
  if (!has_model) draw_model_export(bench);

  ui::heading("ROS 2");
  publishing_rows(bench);
}

}  // namespace depthscope::viewer
