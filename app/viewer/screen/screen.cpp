#include "app/viewer/screen/screen.h"

#include "render/offscreen.h"

namespace depthscope::viewer {

Screen::Painters::Painters(const render::Device& device, const render::RenderPass& pass)
    : pipelines(device, pass), scene(pipelines), ui(pipelines) {}

void Screen::Painters::paint(const render::Submission& submission, const render::Canvas& canvas,
                             const Backdrop& backdrop) {
  VkCommandBuffer commands = submission.commands();
  scene.prepare(submission, canvas.size(), backdrop.scene);
  ui->prepare(submission);
  canvas.begin(commands, backdrop.background);
  for (const auto& [area, color] : backdrop.fills) render::fill(commands, area, color);
  scene.draw(submission, backdrop.scene);
  ui->draw(submission, canvas.size());
  render::Canvas::end(commands);
}

Screen::Screen(const render::Device& device, render::Queue& queue, VkSurfaceKHR surface)
    : queue_(queue), swapchain_(device, queue, surface), painters_(device, swapchain_.pass()) {}

void Screen::reload_fonts() {
  queue_.drain();
  painters_.ui.emplace(painters_.pipelines);
}

bool Screen::present(render::Submission& submission, Size size, const Backdrop& backdrop,
                     const std::function<void()>& before_submit) {
  const render::Canvas* canvas = swapchain_.acquire(submission, size);
  // In the middle of a resize, the canvas may not be the size that the frame was laid out for.
  const bool fits = canvas != nullptr && canvas->size() == size;
  if (fits) {
    painters_.paint(submission, *canvas, backdrop);
  } else if (canvas != nullptr) {
    canvas->begin(submission.commands(), backdrop.background);
    render::Canvas::end(submission.commands());
  }
  before_submit();
  if (canvas != nullptr) return swapchain_.submit_and_present() && fits;
  queue_.submit();
  return false;
}

OwnedPlane Screen::capture(render::Submission& submission, Size size, const Backdrop& backdrop,
                           const std::function<void()>& before_submit) {
  const render::Device& device = painters_.pipelines.device();
  const render::Offscreen offscreen(device, size);
  Painters painters(device, offscreen.pass());
  painters.paint(submission, offscreen.canvas(), backdrop);
  before_submit();
  return offscreen.finish(queue_, submission);
}

}  // namespace depthscope::viewer
