#pragma once

#include "render/pipeline.h"
#include "render/scene.h"

namespace depthscope::render {

// Draws a cloud's lines with soft edges, except where its keys show something in front.
class LinePainter {
 public:
  explicit LinePainter(const Pipelines& pipelines);

  // Inside the render pass. The keys start at `corner` on the canvas, and have `scale` pixels to
  // one of its own.
  void draw(VkCommandBuffer commands, const CloudDrawing& cloud, const Image& keys,
            Vec2 corner = {}, Vec2 scale = {1, 1}) const;

 private:
  const Pipelines& pipelines_;
  Pipeline pipeline_;
};

}  // namespace depthscope::render
