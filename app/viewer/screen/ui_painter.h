#pragma once

#include "render/fixed_image.h"
#include "render/pipeline.h"

namespace depthscope::viewer {

// Draws what ImGui::Render left, with the fonts as they are when it is made.
class UiPainter {
 public:
  explicit UiPainter(const render::Pipelines& pipelines);

  // Before the render pass.
  void prepare(const render::Submission& submission);
  // Inside it.
  void draw(const render::Submission& submission, Size canvas) const;

 private:
  struct Mesh {
    render::HostBuffer vertices, indices;
  };

  const render::Pipelines& pipelines_;
  render::Pipeline pipeline_;
  render::FixedImage glyphs_;
  std::array<Mesh, render::frames_in_flight> meshes_;
};

}  // namespace depthscope::viewer
