#include <fmt/core.h>

#include "app/viewer/panels/panels.h"
#include "app/viewer/saving.h"
#include "io/support/lines.h"

namespace depthscope::viewer {
namespace {

using ui::px;

// What was typed, if it is within the range. Else a notice says what is.
std::optional<double> typed_within(Workbench& bench, const std::string& name, double value,
                                   Range range, const char* unit, float width = 0) {
  const std::optional<double> typed = ui::number_field(name, value, unit, width);
  if (!typed ||
      (static_cast<float>(*typed) >= range.low && static_cast<float>(*typed) <= range.high))
    return typed;
  bench.notices.tell(
      fmt::format("{} must be from {:g} to {:g} {}", name, range.low, range.high, unit), true);
  return std::nullopt;
}

// Around the model so far, in round numbers.
fusion::Box first_crop_box(fusion::Box bounds) {
  if (bounds == fusion::Box{}) return {{-1, -1, 0}, {1, 1, 2}};
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    bounds.low.*axis = (std::ceil(10 * bounds.low.*axis) - 1) / 10;
    bounds.high.*axis = (std::floor(10 * bounds.high.*axis) + 1) / 10;
  }
  return bounds;
}

void crop_rows(Workbench& bench, fusion::Box& box) {
  const char* help = "Fuse, show and export only what is in a box along the world's axes";
  bool is_on = box != fusion::Box{};
  ui::row("Crop box", help);
  if (ui::toggle("Crop box", is_on))
    box = is_on ? first_crop_box(bench.modelling.status().bounds) : fusion::Box{};
  ui::tip(help);
  if (!is_on) return;
  constexpr float far_m = 1e5F;
  for (const auto& [name, axis] : {std::pair{"x", &Vec3::x}, {"y", &Vec3::y}, {"z", &Vec3::z}}) {
    float &low = box.low.*axis, &high = box.high.*axis;
    ui::row(name);
    const float width = (ImGui::GetContentRegionAvail().x - px(6)) / 2;
    low = typed_within(bench, fmt::format("Least {}", name), low, {-far_m, high}, "m", width)
              .value_or(low);
    ImGui::SameLine();
    high = typed_within(bench, fmt::format("Greatest {}", name), high, {low, far_m}, "m", width)
               .value_or(high);
  }
}

}  // namespace

void draw_model_settings(Workbench& bench) {
  using fusion::Settings;
  Settings settings = bench.modelling.settings();
  ui::heading("Model");
  const ui::Scope scope("model");
  ui::row("Voxel",
          "Smaller shows more, and takes more time and memory. A change starts the model again");
  settings.voxel_m = typed_within(bench, "Voxel", settings.voxel_m,
                                  {Settings::least_voxel_m, Settings::most_voxel_m}, "m")
                         .value_or(settings.voxel_m);
  ui::row("Memory",
          "The model stops growing when its voxels take this much. A change starts it again");
  settings.budget_mb = static_cast<int>(
      typed_within(bench, "Memory", settings.budget_mb, {1, Settings::most_budget_mb}, "MB")
          .value_or(settings.budget_mb));
  crop_rows(bench, settings.crop);
  bench.modelling.change(settings);
  for (const std::string& warning : bench.modelling.status().warnings)
    ui::paragraph(warning, ui::color::warning);
}

void draw_model_export(Workbench& bench) {
  ui::heading("Model");
  const ui::Scope scope("model");
  const size_t triangles = bench.modelling.status().triangles;
  if (triangles == 0) {
    if (ui::button("Show the model", false, -1)) bench.panes.show_model();
    return ui::paragraph("It grows from the frames that play while a view shows it.");
  }
  ui::row("Triangles", "The share of them to keep. Below 100 the mesh is simplified");
  double& share = bench.exports.mesh_share;
  share =
      typed_within(bench, "Triangles", 100 * share, {0.01F, 100}, "%").value_or(100 * share) / 100;
  const float half = (ImGui::GetContentRegionAvail().x - px(6)) / 2;
  if (ui::button("Model as PLY", false, half))
    bench.tasks.later([&bench] { export_model(bench, ".ply"); });
  ImGui::SameLine();
  if (ui::button("Model as GLB", false, half))
    bench.tasks.later([&bench] { export_model(bench, ".glb"); });
}

}  // namespace depthscope::viewer
