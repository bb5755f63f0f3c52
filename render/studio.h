#pragma once

#include "render/offscreen.h"
#include "render/scene_painter.h"

namespace depthscope::render {

// Makes pictures of planes in host memory, with no window.
class Studio {
 public:
  Studio(const Device& device, Queue& queue, Size size, Splatting splatting = Splatting::fastest);
  ~Studio() { queue_.drain(); }
  Studio(const Studio&) = delete;
  Studio& operator=(const Studio&) = delete;

  // A copy of the plane for the next picture.
  PlaneImage add(const PlaneView& host_plane, const Camera& camera);
  OwnedPlane paint(const Scene& scene);
  // For a scene with images that were acquired in a submission.
  OwnedPlane paint(const Submission& submission, const Scene& scene,
                   const std::function<void()>& before_submit);

 private:
  struct Plane {
    HostBuffer staging;
    Image image;
  };

  Queue& queue_;
  Offscreen offscreen_;
  Pipelines pipelines_;
  ScenePainter painter_;
  std::deque<Plane> planes_;
  size_t added_ = 0;
};

}  // namespace depthscope::render
