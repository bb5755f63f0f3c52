#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/viewer/opening.h"
#include "app/viewer/panels/panels.h"
#include "app/viewer/saving.h"
#include "app/viewer/state/camera_edits.h"
#include "app/viewer/state/numbers.h"

namespace depthscope::viewer {
namespace {

using ui::px;

Correction chosen_correction(const Workbench& bench) {
  return corrections_of(*bench.opened.stream())[bench.selection.camera()];
}

void correct(Workbench& bench, const std::function<void(Correction&)>& change) {
  std::vector<Correction> corrections = corrections_of(*bench.opened.stream());
  change(corrections[bench.selection.camera()]);
  correct_cameras(bench, std::move(corrections));
}

// Empty while it has a frame on show.
std::string_view absence(const Opened& opened, size_t camera) {
  if (opened.stream()->is_live()) {
    switch (opened.stream()->live().status(camera).state) {
      case LiveStatus::State::connecting: return "connecting";
      case LiveStatus::State::retrying: return "reconnecting";
      case LiveStatus::State::ended: return "ended";
      case LiveStatus::State::connected: break;
    }
  }
  return opened.status().sits_out[camera] ? "no frame now" : "";
}

void draw_camera(Workbench& bench, size_t camera) {
  const Stream& stream = *bench.opened.stream();
  const std::string& name = stream.camera_name(camera);
  const ui::Scope scope("camera " + name);
  if (bool is_on = bench.selection.is_on(camera); ui::toggle("switch", is_on))
    bench.selection.switch_camera(camera, is_on);
  ui::tip("Whether it is part of the cloud");
  ImGui::SameLine();
  if (ui::labelled_button("choose", ui::shortened(name, px(130)), ui::Icon::record,
                          ui::packed(render::camera_color(camera)),
                          camera == bench.selection.camera()))
    bench.tasks.later([&bench, camera] { bench.selection.choose_camera(camera); });
  ui::tip(
      fmt::format("Show {} in the flat views, and correct it. Its frustum has this colour", name));
  const std::string_view absent = absence(bench.opened, camera);
  ui::report("absence", std::string(absent));
  if (!absent.empty()) {
    ImGui::SameLine();
    ui::text(absent, ui::color::warning, ui::Font::small);
  }
  if (stream.addresses().size() == 1) return;
  ui::from_right(px(24));
  if (ui::flat_button("remove", ui::Icon::close)) remove_camera(bench, camera);
  ui::tip(fmt::format("Take {} out of the rig",
                      short_address(stream.addresses()[address_of(stream, camera)])));
}

void draw_cameras(Workbench& bench) {
  const Stream& stream = *bench.opened.stream();
  const bool is_rig = stream.camera_count() > 1;
  if (is_rig) {
    ui::heading("Cameras");
    for (size_t camera = 0; camera < stream.camera_count(); ++camera) draw_camera(bench, camera);
  }
  const float half = (ImGui::GetContentRegionAvail().x - px(6)) / 2;
  if (ui::button("Add a camera…", false, is_rig ? half : -1)) {
    bench.notices.attempt([&] {
      bench.recording.require_stopped("changing its cameras");
      const std::string& last = stream.addresses().back();
      bench.requests.file = {stream.is_live() ? "Add a live camera" : "Add a recording",
                             FileRequest::Mode::source,
                             is_path(last) ? folder_of(lasting_address(last)) : ".",
                             [&bench](const std::string& address) { add_camera(bench, address); }};
    });
  }
  ui::tip(stream.is_live() ? "Another live address, to be shown in step"
                           : "Another recording, to play in step");
  if (!is_rig) return;
  ImGui::SameLine();
  offer_calibration(bench);
  draw_places(bench);
}

void draw_facts(const Workbench& bench, const SourceInfo& info) {
  const auto size_text = [](Size size) { return fmt::format("{} × {}", size.width, size.height); };
  ui::heading("Source");
  ui::fact("Address", info.address);
  ui::fact("Format", info.format);
  if (!bench.opened.stream()->is_live()) ui::fact("Frames", std::to_string(info.frames));
  ui::fact("Rate", fmt::format("{:.4g} fps{}", info.fps, info.rate.is_assumed ? ", assumed" : ""));
  ui::fact("Depth", size_text(info.shape.depth().size));
  const Camera* color = info.shape.find("color");
  ui::fact("Colour",
           !color ? "none"
                  : size_text(color->size) +
                        (*color == info.shape.depth() ? ", registered" : ", from its own camera"));
}

// Returns whether the correction is to be taken back.
bool provenance_heading(const char* title, const Provenance& known, bool is_corrected) {
  ui::heading(title);
  ImGui::SameLine();
  ui::text(is_corrected       ? "set by you"
           : known.is_assumed ? "assumed"
                              : ui::shortened("from " + known.origin, px(190)),
           known.is_assumed ? ui::color::warning : ui::color::dim, ui::Font::small);
  if (!is_corrected) return false;
  ui::from_right(px(24));
  const bool resets = ui::flat_button(fmt::format("{} reset", title), ui::Icon::reset);
  ui::tip("Go back to what the source says");
  return resets;
}

void offer_unit_to_all(Workbench& bench) {
  std::vector<Correction> all = corrections_of(*bench.opened.stream());
  const std::optional<double> unit = all[bench.selection.camera()].depth_scale;
  if (!unit || std::ranges::count(all, unit, &Correction::depth_scale) == std::ssize(all)) return;
  if (!ui::button("Use this unit for every camera", false, -1)) return;
  for (Correction& one : all) one.depth_scale = unit;
  correct_cameras(bench, std::move(all));
}

void draw_unit(Workbench& bench, const SourceInfo& info) {
  if (provenance_heading("Depth unit", info.unit, chosen_correction(bench).depth_scale.has_value()))
    correct(bench, [](Correction& own) { own.depth_scale.reset(); });
  ui::row("One step is");
  if (const auto metres = ui::number_field("Unit", info.depth_scale, "m")) {
    if (*metres > 1e-12 && *metres < 1e12) {
      correct(bench, [&](Correction& own) { own.depth_scale = metres; });
    } else {
      bench.notices.tell("The unit must be a length above 0, such as 0.001 m or 0.25 mm", true);
    }
  }
  ui::tip("Metres for each stored unit");
  offer_units(bench);
  offer_unit_to_all(bench);
}

void draw_intrinsics(Workbench& bench, const SourceInfo& info) {
  if (provenance_heading("Intrinsics", info.intrinsics,
                         chosen_correction(bench).intrinsics.has_value()))
    correct(bench, [](Correction& own) { own.intrinsics.reset(); });
  const Camera& camera = info.shape.depth();
  // Through text, so that 617.549 does not become 617.5490112304688.
  const auto plain = [](float value) { return typed_number(fmt::format("{}", value)); };
  std::array numbers{plain(camera.fx), plain(camera.fy), plain(camera.cx), plain(camera.cy)};
  const std::array names{"fx", "fy", "cx", "cy"};
  for (size_t i = 0; i < names.size(); ++i) {
    if (i % 2 == 0) ui::row(i == 0 ? "fx, fy" : "cx, cy");
    if (i % 2 == 1) ImGui::SameLine();
    const float width = i % 2 == 0 ? (ImGui::GetContentRegionAvail().x - px(6)) / 2 : 0;
    const auto typed = ui::number_field(names[i], numbers[i], "px", width);
    ui::tip(i < 2 ? "Focal length, in depth pixels" : "Principal point, in depth pixels");
    if (!typed) continue;
    numbers[i] = *typed;
    if (std::abs(*typed) < 1e9 && (i >= 2 || (i == 1 ? std::abs(*typed) : *typed) > 1e-3)) {
      correct(bench, [&](Correction& own) { own.intrinsics = numbers; });
    } else {
      bench.notices.tell(fmt::format("{} must be a number of pixels{}", names[i],
                                     i == 0   ? " above 0"
                                     : i == 1 ? ", not 0"
                                              : ""),
                         true);
    }
  }
}

void offer_description(Workbench& bench) {
  const Stream& stream = *bench.opened.stream();
  if (bench.opened.placing().has_changes()) return;  // they are saved with the places
  ImGui::Dummy({0, px(2)});
  if (stream.is_live() || stream.camera_count() != stream.addresses().size() ||
      !stream.options().camera.empty() || stream.options().skip_unpaired)
    return ui::paragraph("Recent sources and Copy as command keep these corrections.");
  if (ui::button("Save as a description…", false, -1))
    bench.tasks.later([&bench] { save_description(bench); });
  ui::tip("A small file that opens this source with these corrections, in every command");
}

}  // namespace

void offer_units(Workbench& bench) {
  struct Unit {
    const char* name;
    double metres;
    const char* users;
  };
  constexpr Unit units[] = {{"1 mm", 0.001, "Most cameras and data sets"},
                            {"0.25 mm", 0.00025, "RealSense L515"},
                            {"0.2 mm", 0.0002, "The TUM data set: 5000 to a metre"},
                            {"0.1 mm", 0.0001, "RealSense D405"},
                            {"1/256 m", 1.0 / 256, "KITTI and VOID"},
                            {"1 m", 1, "Most floating-point depth"}};
  for (const Unit& unit : units) {
    if (&unit != units && ImGui::GetItemRectMax().x + px(76) < ImGui::GetContentRegionMaxAbs().x)
      ImGui::SameLine(0, px(4));
    if (ui::button(unit.name))
      correct(bench, [&](Correction& own) { own.depth_scale = unit.metres; });
    ui::tip(unit.users);
  }
}

void draw_source(Workbench& bench) {
  const Stream& stream = *bench.opened.stream();
  draw_cameras(bench);
  if (const auto source = stream.source(bench.selection.camera())) {
    draw_facts(bench, source->info());
    draw_unit(bench, source->info());
    draw_intrinsics(bench, source->info());
    draw_source_options(bench);
    offer_description(bench);
  } else {
    ui::paragraph("No frame has arrived yet.");
    draw_source_options(bench);
  }
  const std::vector<std::string> warnings = stream.warnings();
  if (!warnings.empty()) ui::heading("Warnings");
  if (std::exchange(bench.requests.warnings, false)) ImGui::SetScrollHereY(0);
  for (const std::string& warning : warnings) ui::paragraph(warning, ui::color::warning);
}

}  // namespace depthscope::viewer
