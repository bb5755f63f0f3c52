#include "render/scene_painter.h"

namespace depthscope::render {
namespace {

void draw_divider(VkCommandBuffer commands, const Rect& area, float split) {
  const auto [left, right] = split_area(area, split);
  if (!left.is_empty() && !right.is_empty())
    fill(commands, {right.x, right.y, {1, right.size.height}}, {255, 255, 255, 255});
}

}  // namespace

ScenePainter::ScenePainter(const Pipelines& pipelines, Splatting splatting)
    : tables_(pipelines.device()),
      planes_(pipelines),
      clouds_(pipelines, splatting),
      blends_(pipelines, splatting) {}

void ScenePainter::prepare(const Submission& submission, Size canvas, const Scene& scene) {
  planes_.prepare(submission, tables_, scene.planes);
  clouds_.prepare(submission, tables_, canvas, scene.clouds);
  blends_.prepare(submission, scene.clouds);
  tables_.drop_unused(submission);
}

void ScenePainter::draw(const Submission& submission, const Scene& scene) const {
  VkCommandBuffer commands = submission.commands();
  for (const PlaneDrawing& plane : scene.planes) fill(commands, plane.area, view_background);
  for (const CloudDrawing& cloud : scene.clouds) fill(commands, cloud.area, view_background);
  planes_.draw(commands);
  clouds_.draw(submission, scene.clouds);
  blends_.draw(submission, scene.clouds);
  for (const PlaneDrawing& plane : scene.planes)
    if (is_split(plane)) draw_divider(commands, plane.area, plane.split);
  for (const CloudDrawing& cloud : scene.clouds)
    if (cloud.is_split()) draw_divider(commands, cloud.area, cloud.split);
}

}  // namespace depthscope::render
