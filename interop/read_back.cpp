#include "interop/read_back.h"

#include "render/transfer.h"

namespace depthscope::interop {

ShownFrame read_back(const render::Device& device, render::Queue& queue, Handoff& handoff,
                     size_t camera) {
  ShownFrame shown;
  std::vector<render::HostBuffer> buffers;
  render::Submission& submission = queue.begin();
  if (const Delivery* delivery = handoff.acquire(submission)[camera]) {
    shown.index = delivery->index;
    for (const std::string& name : delivery->plan->request.wanted) {
      const PlaneId id = delivery->plan->find(name);
      const PlaneInfo& plane = delivery->plan->planes.at(id);
      const size_t bytes = shown.planes.emplace_back(plane.kind, plane.camera.size).view().bytes();
      const render::Image& image = *delivery->image(id);
      download(submission.commands(), image, {0, 0, image.size()},
               buffers.emplace_back(device, bytes, VK_BUFFER_USAGE_TRANSFER_DST_BIT));
    }
  }
  handoff.release(submission);
  queue.submit();
  queue.progress().wait(submission.serial());
  for (size_t plane = 0; plane < buffers.size(); ++plane) {
    const PlaneView to = shown.planes[plane].view();
    copy_pixels({to.kind, to.size, buffers[plane].data(), to.pitch}, to);
  }
  return shown;
}

}  // namespace depthscope::interop
