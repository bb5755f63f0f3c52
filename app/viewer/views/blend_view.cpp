#include "app/viewer/views/blend_view.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/hash.h"
#include "render/blend_rig.h"

namespace depthscope::viewer {
namespace {

// A score comes back some frames after its picture, and the window draws only when asked.
void await_score(const View& view, std::span<const render::CloudPart> parts, Size size) {
  Look::LeftOut& left_out = *view.bench.look.left_out;
  Hash picture;
  picture.add(size.width).add(size.height).add(view.bench.look.shows_raw);
  for (const render::CloudPart& part : parts)
    picture.add(reinterpret_cast<uintptr_t>(view.bench.opened.snapshot(part.camera).get()));
  if (std::exchange(left_out.scored, picture.value()) != picture.value())
    left_out.frames_to_wait = render::frames_in_flight + 1;
  if (left_out.frames_to_wait == 0) return;
  --left_out.frames_to_wait;
  ui::redraw_in(0);
}

void tag_score(const View& view) {
  const std::optional<render::BlendScore>& score = *view.bench.look.left_out->score;
  const std::string words = score ? fmt::format("PSNR {:.1f} dB over {:.0f}% of the view",
                                                score->psnr_db, 100 * score->share)
                                  : "No PSNR";
  ui::draw_tag(words, view.body.GetBL() + ImVec2(ui::px(6), -ui::px(6)), {0, 1});
  ui::report("psnr", words);
}

}  // namespace

bool draw_left_out(const View& view, render::CloudDrawing& cloud,
                   std::span<const render::CloudPart> parts) {
  const std::optional<Look::LeftOut>& left_out = view.bench.look.left_out;
  if (view.pane.shows != Pane::Shows::blend || !left_out) return false;
  if (!render::leave_out(view.bench.stage(), left_out->camera, parts, cloud)) {
    view.draw_message("Comparing needs a picture from the camera that is left out, and another");
    return true;
  }
  view.take_mouse(true, {"real", "blend"});
  cloud.split = view.pane.split;
  // Every such view shows the same, and the first gives the score.
  const auto is_scored = [](const render::CloudDrawing& other) {
    return bool(other.blending.score);
  };
  if (std::ranges::none_of(view.scene.clouds, is_scored)) {
    cloud.blending.score = left_out->score;
    await_score(view, parts, cloud.area.size);
  }
  tag_score(view);
  view.scene.clouds.push_back(std::move(cloud));
  return true;
}

void choose_blend_form(const View& view, render::CloudDrawing& cloud) {
  // A graphics card has no need of the quick form.
  cloud.blending.is_quick = view.bench.path.device->info().is_cpu() && ImGui::IsItemActive() &&
                            (ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1) || view.is_panning());
  ui::report("blend", !cloud.is_blended() ? "mesh" : cloud.blending.is_quick ? "quick" : "full");
}

void offer_leaving_out(Workbench& bench) {
  const Stream& stream = *bench.opened.stream();
  if (stream.camera_count() < 2) return;
  std::optional<Look::LeftOut>& left_out = bench.look.left_out;
  const std::string shown =
      left_out ? "without " + stream.camera_name(left_out->camera) : "all cameras";
  ImGui::SameLine(0, ui::px(4));
  if (!ui::begin_dropdown("Leave out", shown,
                          std::min(ui::text_width(shown), ui::px(110)) + ui::px(30),
                          ui::Font::regular, 0))
    return ui::tip("Leave a camera out, to compare the blend with its real picture");
  if (ui::item("all cameras", !left_out)) left_out.reset();
  for (size_t camera = 0; camera < stream.camera_count(); ++camera)
    if (ui::item("without " + stream.camera_name(camera), left_out && left_out->camera == camera))
      left_out = Look::LeftOut{camera};
  ImGui::EndPopup();
}

}  // namespace depthscope::viewer
