#include "render/studio.h"

namespace depthscope::render {

Studio::Studio(const Device& device, Queue& queue, Size size, Splatting splatting)
    : queue_(queue),
      offscreen_(device, size),
      pipelines_(device, offscreen_.pass()),
      painter_(pipelines_, splatting) {}

PlaneImage Studio::add(const PlaneView& host_plane, const Camera& camera) {
  if (added_ == planes_.size()) planes_.emplace_back();
  Plane& plane = planes_[added_++];
  const ImageSpec spec = plane_image_spec(host_plane.kind, host_plane.size);
  if (plane.image.spec() != spec) plane.image = {pipelines_.device(), spec};
  stage_plane(pipelines_.device(), host_plane, plane.staging);
  plane.image.set_host_copy(plane.staging.data());
  return {&plane.image, host_plane.kind, camera};
}

OwnedPlane Studio::paint(const Scene& scene) {
  return paint(queue_.begin(), scene, [] {});
}

OwnedPlane Studio::paint(const Submission& submission, const Scene& scene,
                         const std::function<void()>& before_submit) {
  VkCommandBuffer commands = submission.commands();
  planes_.resize(std::exchange(added_, 0));
  for (const Plane& plane : planes_) upload(commands, plane.staging, plane.image);
  painter_.prepare(submission, offscreen_.canvas().size(), scene);
  offscreen_.canvas().begin(commands, view_background);
  painter_.draw(submission, scene);
  Canvas::end(commands);
  before_submit();
  OwnedPlane picture = offscreen_.finish(queue_, submission);
  painter_.collect(submission);
  return picture;
}

}  // namespace depthscope::render
