#include "app/viewer/screen/screen.h"

#include "core/hash.h"
#include "render/offscreen.h"

namespace depthscope::viewer {

Screen::Painters::Painters(const render::Device& device, const render::RenderPass& pass)
    : pipelines(device, pass), scene(pipelines), ui(pipelines) {}

render::TileDigests Screen::Painters::prepare(const render::Submission& submission, Size size,
                                              const Backdrop& backdrop) {
  scene.prepare(submission, size, backdrop.scene);
  render::TileDigests digests(size);
  digests.add({0, 0, size}, Hash().add(backdrop.background).value());
  for (const Backdrop::Fill& fill : backdrop.fills)
    digests.add(fill.area, Hash().add(fill).value());
  // A view is taken to be new each time.
  const uint64_t now = Hash().add(submission.serial()).value();
  for (const auto& plane : backdrop.scene.planes) digests.add(plane.area, now);
  for (const auto& cloud : backdrop.scene.clouds) digests.add(cloud.area, now);
  ui->gather(digests);
  return digests;
}

void Screen::Painters::paint(const render::Submission& submission, const render::Canvas& canvas,
                             const Backdrop& backdrop, std::span<const render::Rect> parts) {
  VkCommandBuffer commands = submission.commands();
  ui->prepare(submission, parts);
  const bool is_whole = parts.size() == 1 && parts[0].size == canvas.size();
  is_whole ? canvas.begin(commands, backdrop.background) : canvas.resume(commands);
  for (const render::Rect& part : parts) {
    if (!is_whole) render::fill(commands, part, backdrop.background);
    for (const auto& [area, color] : backdrop.fills)
      if (const render::Rect both = overlap(part, area); !both.is_empty())
        render::fill(commands, both, color);
  }
  scene.draw(submission, backdrop.scene);
  ui->draw(submission, canvas.size());
  render::Canvas::end(commands);
}

Screen::Screen(const render::OpenDevice& opened)
    : queue_(*opened.queue),
      swapchain_(*opened.swapchain),
      painters_(*opened.device, swapchain_.pass()) {}

void Screen::reload_fonts() {
  queue_.drain();
  swapchain_.forget_contents();
  painters_.ui.emplace(painters_.pipelines);
}

bool Screen::present(render::Submission& submission, Size size, const Backdrop& backdrop,
                     const std::function<void()>& before_submit, bool more_follow) {
  const render::TileDigests digests = painters_.prepare(submission, size, backdrop);
  const render::Canvas* canvas = swapchain_.acquire(submission, size);
  // In the middle of a resize, the canvas may not be the size that the frame was laid out for.
  const bool fits = canvas != nullptr && canvas->size() == size;
  if (fits) {
    painters_.paint(submission, *canvas, backdrop,
                    digests.changed_since(swapchain_.exchange_contents(digests)));
  } else if (canvas != nullptr) {
    swapchain_.forget_contents();
    canvas->begin(submission.commands(), backdrop.background);
    render::Canvas::end(submission.commands());
  }
  before_submit();
  if (canvas != nullptr) return swapchain_.submit_and_present(more_follow) && fits;
  queue_.submit();
  return false;
}

OwnedPlane Screen::capture(render::Submission& submission, Size size, const Backdrop& backdrop,
                           const std::function<void()>& before_submit) {
  const render::Device& device = painters_.pipelines.device();
  const render::Offscreen offscreen(device, size);
  Painters painters(device, offscreen.pass());
  const render::TileDigests digests = painters.prepare(submission, size, backdrop);
  painters.paint(submission, offscreen.canvas(), backdrop, digests.changed_since({}));
  before_submit();
  return offscreen.finish(queue_, submission);
}

}  // namespace depthscope::viewer
