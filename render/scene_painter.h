#pragma once

#include "render/blend_painter.h"
#include "render/cloud_painter.h"
#include "render/plane_painter.h"

namespace depthscope::render {

// Draws planes and clouds. Drain the queue before destroying it.
class ScenePainter {
 public:
  explicit ScenePainter(const Pipelines& pipelines, Splatting splatting = Splatting::fastest);

  // Before the render pass, in a submission that will be submitted.
  void prepare(const Submission& submission, Size canvas, const Scene& scene);
  // Inside it, with the same scene.
  void draw(const Submission& submission, const Scene& scene) const;
  // Once the submission is complete, for a caller that wants its blends' scores at once.
  void collect(const Submission& submission) { blends_.collect(submission); }

 private:
  ColorTables tables_;
  PlanePainter planes_;
  CloudPainter clouds_;
  BlendPainter blends_;
};

}  // namespace depthscope::render
