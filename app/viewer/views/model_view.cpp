#include <fmt/core.h>

#include "app/viewer/views/view.h"
#include "io/support/lines.h"

namespace depthscope::viewer {
namespace {

using ui::px;

void set_pivot_under_mouse(const View& view, const render::CloudDrawing& cloud, Look::Eye& eye) {
  const auto picture = view.bench.modelling.model()->picture(view.index);
  if (!picture) return;
  const render::HostDepth depth{picture->depth.view(), picture->eye};
  if (const auto pick = render::pick(cloud, {&depth, 1}, to_vec(ImGui::GetMousePos()))) {
    eye.orbit.set_pivot(pick->point);
    eye.is_moved = true;
  }
}

void tag_status(const View& view) {
  const fusion::GrowingModel::Status& status = view.bench.modelling.status();
  const std::string words =
      fmt::format("{} from {}, {} MB", counted(status.triangles, "triangle"),
                  counted(status.moments, "frame"), divide_up(status.bytes, size_t{1} << 20));
  ui::draw_tag(words, view.body.GetBL() + ImVec2(px(6), -px(6)), {0, 1}, ui::color::dim);
  ui::report("triangles", std::to_string(status.triangles));
  ui::report("fused", std::to_string(status.moments));
  if (status.warnings.empty()) return;
  ui::draw_tag("Some is left out: see Settings", view.body.Min + ImVec2(px(6), px(6)), {},
               ui::color::warning);
  ui::report("left out", status.warnings.front());
}

}  // namespace

void draw_model_view(const View& view) {
  Workbench& bench = view.bench;
  const Preferences& preferences = bench.preferences;
  const render::Stage& stage = bench.modelling.stage();
  Look::Eye& eye = bench.look.eyes[view.index];
  // Depth from the eye would change with every turn, so it paints nothing here.
  render::CloudDrawing cloud{
      .area = to_rect(view.body), .paint = render::Paint::clay, .line_width = px(1)};
  frame_eye(view, stage, cloud.area.size, eye);
  view.take_mouse(false);
  cloud.eye = eye.orbit.camera(cloud.area.size);
  if (steer_eye(view, cloud.area.size, eye) && bench.modelling.model())
    set_pivot_under_mouse(view, cloud, eye);
  cloud.eye = eye.orbit.camera(cloud.area.size);

  const bool has_guides = !stage.survey().points.empty();
  stage.fill(cloud, bench.modelling.cameras(),
             {has_guides && preferences.shows_grid, has_guides && preferences.shows_frusta});
  if (const fusion::Box& crop = bench.modelling.settings().crop; crop != fusion::Box{})
    render::add_box(cloud.lines, crop.low, crop.high, ui::unpacked(ui::color::accent));
  preview_flight(view, cloud);
  cloud.layers = {bench.modelling.look_from(view.index, cloud.eye)};
  if (preferences.paint == render::Paint::color && cloud.layers[0].color)
    cloud.paint = render::Paint::color;
  if (bench.modelling.status().triangles == 0 && !bench.modelling.status().is_busy)
    view.draw_message("The model grows from the frames that play");
  tag_status(view);
  view.scene.clouds.push_back(std::move(cloud));
}

}  // namespace depthscope::viewer
