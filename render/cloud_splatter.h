#pragma once

#include "render/host_splat.h"
#include "render/image_cache.h"
#include "render/pipeline.h"
#include "render/scene.h"

namespace depthscope::render {

// From (x * z, y * z, z), in the pixels of a pinhole whose picture starts at `corner`, to its
// frame.
Pose from_pixels(const Camera& pinhole, Pixel corner = {});

// Where points are splatted. `fastest` is the host when the device is the CPU too. What the host
// has no copy of is always left to the shader.
enum class Splatting { fastest, in_shader, on_host };

// The nearest surface in each pixel: see shaders/shared.h.
struct Keys {
  Image image;
  HostBuffer start;  // when splatting on the host: what the image starts as
};

// Finds the nearest surface in each pixel of a view, straight from depth images, with no
// rasteriser. Call it outside the render pass.
class CloudSplatter {
 public:
  struct View {
    Camera eye;    // its lens is ignored
    Pixel corner;  // of the eye's picture, in the keys
    Rect part;     // what may be written
    Surface surface = Surface::points;
    float point_size = 1;
    int stride = 1;  // a mesh joins one reading in this many, each way
  };

  CloudSplatter(const Pipelines& pipelines, Splatting splatting);

  // Makes `keys` this size, and empty. No submission in flight may be using them.
  void begin(const Submission& submission, Keys& keys, Size size) const;
  void splat(const Submission& submission, const Keys& keys, const View& view,
             const PlaneImage& depth, LayerTag tag);
  // Readies them to be read.
  static void end(const Submission& submission, const Keys& keys);
  void drop_unused(const Submission& submission) { rays_.drop_unused(submission); }

 private:
  const Image& rays_for(const Submission& submission, Camera camera);

  const Pipelines& pipelines_;
  bool prefers_host_;
  Variants points_, mesh_;
  ImageCache<Camera> rays_;  // what each pixel of a lens sees
};

}  // namespace depthscope::render
