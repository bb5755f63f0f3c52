#pragma once

#include <functional>

#include "app/viewer/screen/ui_painter.h"
#include "core/owned_plane.h"
#include "render/open_device.h"
#include "render/scene_painter.h"

namespace depthscope::viewer {

// All that lies beneath ImGui's own drawing.
struct Backdrop {
  // Plain areas are cleared and not blended, which costs a software driver far less.
  struct Fill {
    render::Rect area;
    Rgba color;
  };

  Rgba background{};
  std::vector<Fill> fills;
  render::Scene scene;
};

// Puts a backdrop and ImGui's drawing into the window.
class Screen {
 public:
  explicit Screen(const render::OpenDevice& opened);
  ~Screen() { queue_.drain(); }
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;

  // Between submissions.
  void reload_fonts();
  // Each submits, having called `before_submit`. False when it should be drawn again.
  bool present(render::Submission& submission, Size size, const Backdrop& backdrop,
               const std::function<void()>& before_submit, bool more_follow);
  OwnedPlane capture(render::Submission& submission, Size size, const Backdrop& backdrop,
                     const std::function<void()>& before_submit);

 private:
  struct Painters {
    Painters(const render::Device& device, const render::RenderPass& pass);
    // This needs no canvas, so it can overlap the last frame's drawing.
    render::TileDigests prepare(const render::Submission& submission, Size size,
                                const Backdrop& backdrop);
    // The canvas must hold the picture already, but for these parts.
    void paint(const render::Submission& submission, const render::Canvas& canvas,
               const Backdrop& backdrop, std::span<const render::Rect> parts);

    render::Pipelines pipelines;
    render::ScenePainter scene;
    std::optional<UiPainter> ui;
  };

  render::Queue& queue_;
  render::Swapchain& swapchain_;
  Painters painters_;
};

}  // namespace depthscope::viewer
