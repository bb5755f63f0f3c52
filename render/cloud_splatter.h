#pragma once

#include "render/fixed_image.h"
#include "render/pipeline.h"
#include "render/scene.h"

namespace depthscope::render {

// Draws point clouds straight from depth images. A compute shader finds the nearest point for each
// pixel and a fragment shader colours it, which on a CPU is many times faster than raster points.
class CloudSplatter {
 public:
  explicit CloudSplatter(const Pipelines& pipelines);

  // Outside the render pass.
  void splat(const Submission& submission, Size canvas, std::span<const CloudDrawing> clouds);
  // Inside it, for each of those clouds.
  void resolve(const Submission& submission, const CloudDrawing& cloud,
               const Image& depth_colors) const;

 private:
  // What each pixel of a camera sees.
  struct Rays {
    Camera lens;  // without its pose
    FixedImage image;
    uint64_t last_submission = 0;
  };

  const Image& rays_for(const Submission& submission, Camera camera);
  void splat_layer(const Submission& submission, const CloudDrawing& cloud, uint32_t layer);

  const Pipelines& pipelines_;
  Pipeline splat_, by_color_, by_depth_;
  std::array<Image, frames_in_flight> keys_;  // the size of the canvas
  std::vector<Rays> rays_;
};

}  // namespace depthscope::render
