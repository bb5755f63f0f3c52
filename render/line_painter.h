#pragma once

#include "render/pipeline.h"
#include "render/scene.h"

namespace depthscope::render {

// Draws a cloud's lines with soft edges, except where its keys show something in front.
class LinePainter {
 public:
  explicit LinePainter(const Pipelines& pipelines);

  // Inside the render pass.
  void draw(VkCommandBuffer commands, const CloudDrawing& cloud, const Image& keys) const;

 private:
  const Pipelines& pipelines_;
  Pipeline pipeline_;
};

}  // namespace depthscope::render
