#include "render/scene_painter.h"

#include <algorithm>

#include "render/color_map.h"

namespace depthscope::render {
namespace {

// As in plane.glsl.
struct PlaneConstants {
  Range range;
  Vec2 neighbour;
  float contour_step;
  float under_color, under_depth;
};

// Only colour is ever blended: between two depths there is no surface.
Texture texture_of(const PlaneImage& plane, Size on_screen) {
  const bool is_shrunk = on_screen.width < plane.camera.size.width;
  return {plane.image, plane.kind == Kind::color && is_shrunk ? Filter::linear : Filter::nearest};
}

FixedImage make_color_table(const Device& device, Rgba (*map)(float)) {
  constexpr int width = 1024;
  std::array<Rgba, width> colors{};
  for (int x = 0; x < width; ++x) colors[x] = map((x + 0.5F) / width);
  return {device, {width, 1}, VK_FORMAT_R8G8B8A8_UNORM, std::as_bytes(std::span(colors))};
}

}  // namespace

ScenePainter::ScenePainter(const Pipelines& pipelines)
    : pipelines_(pipelines),
      depth_colors_(make_color_table(pipelines.device(), [](float t) { return depth_color(t); })),
      signed_colors_(make_color_table(pipelines.device(), signed_color)),
      splatter_(pipelines) {
  for (const Kind kind : {Kind::color, Kind::depth, Kind::mask, Kind::field, Kind::tensor}) {
    by_kind_.push_back(pipelines.graphics({"cover.vert", kind_name(kind) + std::string(".frag")}));
  }
}

void ScenePainter::prepare(const Submission& submission, Size canvas, const Scene& scene) {
  depth_colors_.prepare(submission);
  signed_colors_.prepare(submission);
  splatter_.splat(submission, canvas, scene.clouds);
}

void ScenePainter::draw(const Submission& submission, const Scene& scene) const {
  VkCommandBuffer commands = submission.commands();
  for (const PlaneDrawing& plane : scene.planes) fill(commands, plane.area, view_background);
  for (const CloudDrawing& cloud : scene.clouds) fill(commands, cloud.area, view_background);
  for (const PlaneDrawing& plane : scene.planes) draw_plane(commands, plane);
  for (const CloudDrawing& cloud : scene.clouds) {
    splatter_.resolve(submission, cloud, depth_colors_.image());
  }
}

void ScenePainter::draw_plane(VkCommandBuffer commands, const PlaneDrawing& drawing) const {
  const PlaneImage &plane = drawing.plane, &under = drawing.under;
  const Range range = drawing.range;
  const Rect picture = drawing.picture();
  const Size source = plane.camera.size;
  const PlaneConstants constants{
      .range = range,
      .neighbour = {1.0F / std::min(source.width, picture.size.width),
                    1.0F / std::min(source.height, picture.size.height)},
      .contour_step = plane.kind == Kind::field ? contour_step(range) : 0,
      .under_color = under && under.kind == Kind::color ? 1.0F : 0.0F,
      .under_depth = under && under.kind == Kind::depth ? 1.0F : 0.0F};
  const FixedImage& colors = plane.kind == Kind::field ? signed_colors_ : depth_colors_;
  const Texture second = under ? texture_of(under, picture.size) : Texture{&colors.image()};
  pipelines_.bind(commands, by_kind_[static_cast<size_t>(plane.kind)],
                  {texture_of(plane, picture.size), second}, constants);
  cover(commands, picture);
}

}  // namespace depthscope::render
