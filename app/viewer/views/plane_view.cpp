#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/viewer/state/chain_edits.h"
#include "app/viewer/views/view.h"

namespace depthscope::viewer {
namespace {

using render::PlaneDrawing;
using ui::px;

// One line for each channel.
std::vector<std::string> value_lines(const HostPlane& plane, Pixel pixel) {
  const PlaneView& pixels = plane.pixels;
  const Size size = pixels.size;
  if (!plane || pixel.x < 0 || pixel.y < 0 || pixel.x >= size.width || pixel.y >= size.height)
    return {};
  const auto real = [&](int layer) {
    return pixels.as<float>().at(pixel.x, pixel.y + layer * size.height);
  };
  switch (pixels.kind) {
    case Kind::depth: return {real(0) > 0 ? fmt::format("{:.4f}", real(0)) : "none"};
    case Kind::field: return {fmt::format("{:.4g}", real(0))};
    case Kind::mask: return {std::to_string(pixels.as<uint8_t>().at(pixel.x, pixel.y))};
    case Kind::tensor:
      return {fmt::format("{:.3f}", real(0)), fmt::format("{:.3f}", real(1)),
              fmt::format("{:.3f}", real(2))};
    case Kind::color: break;
  }
  const Rgba color = pixels.as<Rgba>().at(pixel.x, pixel.y);
  return {std::to_string(color.r), std::to_string(color.g), std::to_string(color.b)};
}

std::string value_text(const HostPlane& plane, Pixel pixel) {
  const std::vector<std::string> lines = value_lines(plane, pixel);
  if (lines.empty()) return {};
  if (lines.size() == 3) return fmt::format("RGB {} {} {}", lines[0], lines[1], lines[2]);
  if (plane.pixels.kind != Kind::depth) return lines[0];
  return lines[0] == "none" ? "no reading" : lines[0] + " m";
}

// The pixel of `other` that is drawn where this one of `plane` is.
Pixel same_place(Pixel pixel, const Camera& plane, const Camera& other) {
  return {static_cast<int>((pixel.x + 0.5) * other.size.width / plane.size.width),
          static_cast<int>((pixel.y + 0.5) * other.size.height / plane.size.height)};
}

class PlaneViewer {
 public:
  PlaneViewer(const View& view, PlaneDrawing& drawing)
      : view_(view), bench_(view.bench), drawing_(drawing) {}

  void draw() {
    is_split_ = drawing_.before && (drawing_.comparison == render::Comparison::split ||
                                    drawing_.before.kind != drawing_.plane.kind);
    view_.take_mouse(is_split_);
    drawing_.split = view_.pane.split;
    navigate();
    view_.use_tool([&] { return spot_under_mouse(); });
    if (drawing_.scale() >= px(56)) draw_numbers();
    draw_box();
    view_.draw_marks([&](const Spot& spot) {
      const Vec2 place = drawing_.to_canvas(to_vec(spot.in(camera())));
      return spot.lane == bench_.selection.camera() ? std::optional(place) : std::nullopt;
    });
    if (ImGui::IsItemHovered()) draw_readout();
  }

 private:
  [[nodiscard]] const Camera& camera() const { return drawing_.plane.camera; }
  HostPlane host(const std::string& plane) {
    return bench_.opened.inspect(plane, bench_.selection.camera());
  }

  void navigate() {
    const ImGuiIO& io = ImGui::GetIO();
    if (view_.is_panning()) drawing_.zoom = drawing_.panned(to_vec(io.MouseDelta));
    if (ImGui::IsItemHovered() && io.MouseWheel != 0)
      drawing_.zoom = drawing_.zoomed(to_vec(io.MousePos), io.MouseWheel);
    if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(0) && bench_.selection.is_moving())
      drawing_.zoom = {};
    bench_.look.zoom = drawing_.zoom;
    const Rect picture = drawing_.picture();
    ui::report_place("picture", ImRect(picture.x, picture.y, picture.right(), picture.bottom()));
  }

  std::optional<Spot> spot_under_mouse() {
    const Vec2 mouse = to_vec(ImGui::GetMousePos()), place = drawing_.to_plane(mouse);
    const bool is_drag = ImGui::IsItemActive() && !ImGui::IsItemActivated();
    if (!is_drag && !drawing_.pixel_at(mouse)) return std::nullopt;
    const Pixel pixel{std::clamp<int>(std::lround(place.x), 0, camera().size.width - 1),
                      std::clamp<int>(std::lround(place.y), 0, camera().size.height - 1)};
    const Range range = bench_.look.in_rig.survey().range;
    return spot_at(bench_.selection.camera(), camera(), pixel, host(bench_.pointed_depth()),
                   (range.low + range.high) / 2);
  }

  void draw_box() {
    if (!bench_.selection.marks().box) return;
    const Rect box = bench_.selection.marks().box_in(camera());
    const ImVec2 from = to_im(drawing_.to_canvas({box.x - 0.5F, box.y - 0.5F}));
    const ImVec2 to = to_im(drawing_.to_canvas({box.right() - 0.5F, box.bottom() - 0.5F}));
    ImGui::GetWindowDrawList()->AddRect(from, to, ui::color::shade, 0, 0, px(4));
    ImGui::GetWindowDrawList()->AddRect(from, to, ui::color::text, 0, 0, px(2));
  }

  void draw_numbers() {
    const HostPlane after = host(view_.planes.main), before = host(view_.planes.before);
    const Vec2 first = drawing_.to_plane(to_vec(view_.body.Min)),
               last = drawing_.to_plane(to_vec(view_.body.Max));
    const float split_x = ImLerp(view_.body.Min.x, view_.body.Max.x, drawing_.split);
    const bool shows_change = drawing_.before && !is_split_;
    int drawn = 0;
    for (int y = std::lround(first.y); y <= std::lround(last.y); ++y) {
      for (int x = std::lround(first.x); x <= std::lround(last.x); ++x) {
        const ImVec2 centre = to_im(drawing_.to_canvas(to_vec(Pixel{x, y})));
        std::vector<std::string> lines = value_lines(after, {x, y});
        if (lines.empty()) continue;
        if (is_split_ && centre.x < split_x)
          lines = value_lines(before, same_place({x, y}, camera(), before.camera));
        if (const auto change = shows_change ? depth_change(before, after, {x, y}) : std::nullopt)
          lines = {fmt::format("{:+.1f}", *change * 1000), "mm"};
        if (lines.empty()) continue;
        const ImVec2 half(ui::text_width(lines[0], ui::Font::small) / 2 + px(5),
                          lines.size() * px(7) + px(1));
        ImGui::GetWindowDrawList()->AddRectFilled(ImFloor(centre - half), ImFloor(centre + half),
                                                  ui::faded(ui::color::shade, 0.75F));
        for (size_t i = 0; i < lines.size(); ++i)
          ui::draw_text(lines[i], centre + ImVec2(0, (i - (lines.size() - 1) / 2.0F) * px(14)),
                        {0.5F, 0.5F}, ui::color::text, ui::Font::small);
        ++drawn;
      }
    }
    ui::report("numbers", std::to_string(drawn));
  }

  [[nodiscard]] std::optional<float> depth_change(const HostPlane& before, const HostPlane& after,
                                                  Pixel pixel) const {
    if (!before || !after || before.pixels.kind != Kind::depth || after.pixels.kind != Kind::depth)
      return std::nullopt;
    const auto was =
        probe(before.pixels, before.camera, same_place(pixel, camera(), before.camera));
    const auto is = probe(after.pixels, after.camera, pixel);
    return was && is ? std::optional(is->z - was->z) : std::nullopt;
  }

  void draw_readout() {
    const HostPlane after = host(view_.planes.main), before = host(view_.planes.before);
    const HostPlane depth = host("depth");
    const std::optional<Pixel> pixel = drawing_.pixel_at(to_vec(ImGui::GetMousePos()));
    if (!pixel || !after) return;
    std::string words = fmt::format("{}, {}    ", pixel->x, pixel->y);
    if (before) words += value_text(before, same_place(*pixel, camera(), before.camera)) + " → ";
    words += value_text(after, *pixel);
    if (after.pixels.kind != Kind::depth && depth && depth.camera == after.camera)
      words += "    " + value_text(depth, *pixel);
    ui::draw_tag(words, view_.body.GetBL() + ImVec2(px(6), -px(6)), {0, 1});
    ui::report("cursor", words);
  }

  const View& view_;
  Workbench& bench_;
  PlaneDrawing& drawing_;
  bool is_split_ = false;
};

std::string why_absent(const View& view) {
  const Workbench& bench = view.bench;
  const Snapshot* snapshot = bench.snapshot();
  if (snapshot == nullptr)
    return bench.opened.status().problem.empty() ? "Waiting for the first frame…"
                                                 : bench.opened.status().problem;
  const Preset& preset = snapshot->orders->preset;
  for (size_t i = preset.passes.size(); i-- > 0;) {
    const PassStatus& status = snapshot->plan->passes[i];
    if (view.pane.pass != 0 ? view.pane.pass != preset.passes[i].id
                            : status.out_name != view.planes.main)
      continue;
    if (status.output != no_plane) return {};
    return status.reason.empty() ? preset.label(i) + " is switched off"
                                 : fmt::format("{}: {}", preset.label(i), status.reason);
  }
  if (snapshot->plan->find(view.planes.main) != no_plane) return {};
  return fmt::format("There is no plane '{}' now. Choose another above", view.planes.main);
}

}  // namespace

std::optional<PlaneDrawing> draw_plane_view(const View& view) {
  Workbench& bench = view.bench;
  PlaneDrawing drawing{.area = to_rect(view.body),
                       .plane = view.image(view.planes.main, bench.selection.camera())};
  if (!drawing.plane) {
    view.draw_message(why_absent(view));
    return std::nullopt;
  }
  drawing.under = view.image(view.planes.under, bench.selection.camera());
  if (drawing.under.camera != drawing.plane.camera) drawing.under = {};
  drawing.before = view.image(view.planes.before, bench.selection.camera());
  drawing.range = bench.look.range;
  if (drawing.plane.kind == Kind::field)
    drawing.range =
        bench.field_range(view.planes.main, bench.selection.camera()).value_or(Range{-1, 1});
  // Both sides of a split are on one scale.
  if (drawing.before.brightness && drawing.plane.brightness)
    drawing.before.brightness = drawing.plane.brightness;
  drawing.palette = bench.palette();
  drawing.zoom = bench.look.zoom;
  drawing.comparison = view.pane.comparison.value_or(render::Comparison::split);
  drawing.difference_reach = drawing.plane.kind == Kind::depth   ? bench.look.difference_reach_m
                             : drawing.plane.kind == Kind::field ? drawing.range.high / 4
                             : drawing.plane.kind == Kind::mask  ? 1
                                                                 : 0.25F;
  // Across a split, the one range goes to the depth.
  if (drawing.before && drawing.before.kind == Kind::depth) drawing.range = bench.look.range;
  PlaneViewer(view, drawing).draw();
  if (bench.opened.status().sits_out[bench.selection.camera()] ||
      !bench.opened.status().problem.empty())
    ui::draw_tag(bench.opened.status().problem.empty() ? "This camera has no frame now"
                                                       : "This frame cannot be shown",
                 view.body.GetBR() - ImVec2(px(6), px(6)), {1, 1}, ui::color::warning);
  view.scene.planes.push_back(drawing);
  return drawing;
}

}  // namespace depthscope::viewer
