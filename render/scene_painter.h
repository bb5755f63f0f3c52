#pragma once

#include "render/cloud_splatter.h"

namespace depthscope::render {

// Draws planes and clouds. Drain the queue before destroying it.
class ScenePainter {
 public:
  explicit ScenePainter(const Pipelines& pipelines);

  // Before the render pass.
  void prepare(const Submission& submission, Size canvas, const Scene& scene);
  // Inside it.
  void draw(const Submission& submission, const Scene& scene) const;

 private:
  void draw_plane(VkCommandBuffer commands, const PlaneDrawing& drawing) const;

  const Pipelines& pipelines_;
  std::vector<Pipeline> by_kind_;
  FixedImage depth_colors_, signed_colors_;
  CloudSplatter splatter_;
};

}  // namespace depthscope::render
