#pragma once

#include <deque>

#include "render/cloud_splatter.h"
#include "render/line_painter.h"

namespace depthscope::render {

// Draws the clouds that are blended. It splats every camera's depth, makes one surface of that, and
// colours the surface from each camera that sees it. The planes are read where they lie.
class BlendPainter {
 public:
  BlendPainter(const Pipelines& pipelines, Splatting splatting);

  // Before the render pass.
  void prepare(const Submission& submission, std::span<const CloudDrawing> clouds);
  // Inside it, with the same clouds.
  void draw(const Submission& submission, std::span<const CloudDrawing> clouds) const;
  // Hands over the scores of the last submission in this lane, which must be complete.
  void collect(const Submission& submission);

 private:
  // One blend's images, which later frames use again.
  struct Blend {
    Keys keys;
    Image surface, picture;
    HostBuffer rig;
    size_t cloud = 0;
    Rect part;  // of the canvas
    uint32_t variant = 0;
    std::shared_ptr<std::optional<BlendScore>> score;
  };

  void splat(const Submission& submission, Keys& keys, const Camera& eye,
             std::span<const CloudLayer> layers, bool is_quick);
  void make(const Submission& submission, const CloudDrawing& cloud,
            std::span<const CloudLayer> layers, Blend& blend);

  const Pipelines& pipelines_;
  CloudSplatter splatter_;
  LinePainter lines_;
  Variants exposure_, surface_, shade_, score_, finish_;
  std::array<std::deque<Blend>, frames_in_flight> lanes_;
};

}  // namespace depthscope::render
