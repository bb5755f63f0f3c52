#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/viewer/flights.h"
#include "app/viewer/views/view.h"

namespace depthscope::viewer {
namespace {

ImRect centred_frame(const ImRect& body, Size size, float scale) {
  const ImVec2 extent = ImMax(ImFloor(ImVec2(size.width, size.height) * scale), {1, 1});
  const ImVec2 corner = body.Min + ImFloor((body.GetSize() - extent) / 2);
  return {corner, corner + extent};
}

// An orbit's lens spans the shorter side, of the view and of the export alike.
void outline_export(const View& view, Size size) {
  const float shorter = std::min(view.body.GetWidth(), view.body.GetHeight());
  const ImRect frame = centred_frame(view.body, size, shorter / std::min(size.width, size.height));
  ImGui::GetWindowDrawList()->AddRect(frame.Min, frame.Max, ui::color::accent);
}

int64_t previewed_frame(const Workbench& bench, render::FlightSpan span) {
  if (!is_flight_frozen(bench))
    return bench.snapshot() != nullptr ? bench.snapshot()->index : span.first;
  const double fps = bench.opened.stream()->rig().first().info().fps;
  ui::redraw_in(1 / fps);
  const double elapsed_s = ImGui::GetTime() - bench.flying.preview->started_s;
  return span.first + std::llround(elapsed_s * fps) % (span.end - span.first);
}

}  // namespace

bool preview_flight(const View& view, render::CloudDrawing& cloud) {
  Workbench& bench = view.bench;
  Flying& flying = bench.flying;
  if (bench.opened.stream()->is_live() || flown_view(bench) != view.index) return false;
  if (ImGui::IsItemActive()) flying.preview.reset();
  if (!flying.preview) {
    if (bench.preferences.tab == Tab::fly && bench.look.eyes[view.index].is_moved)
      outline_export(view, flying.size);
    return false;
  }
  const render::Flight& flight = flying.preview->flight;
  const render::FlightSpan span = flight_span(bench, flight);
  const float scale = std::min(view.body.GetWidth() / flying.size.width,
                               view.body.GetHeight() / flying.size.height);
  cloud.area = to_rect(centred_frame(view.body, flying.size, scale));
  cloud.eye = flight.at(previewed_frame(bench, span), span).camera(cloud.area.size);
  cloud.lines.clear();
  cloud.before.clear();
  ui::draw_tag("preview", view.body.GetTR() + ImVec2(-ui::px(6), ui::px(6)), {1, 0},
               ui::color::accent);
  ui::report("preview", fmt::format("{} {} {} {}", cloud.area.x, cloud.area.y,
                                    cloud.area.size.width, cloud.area.size.height));
  return true;
}

}  // namespace depthscope::viewer
