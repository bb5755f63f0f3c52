#pragma once

#include "render/image_cache.h"
#include "render/pipeline.h"
#include "render/scene.h"

namespace depthscope::render {

// An affine map as a shader takes it: three rows, each with its translation last.
struct AffineRows {
  explicit AffineRows(const Pose& map);
  std::array<float, 12> numbers;
};

// From (x * z, y * z, z), in the pixels of a pinhole whose picture starts at `corner`, to its
// frame.
Pose from_pixels(const Camera& pinhole, Pixel corner = {});

// One of the depth images that share some keys.
struct LayerTag {
  LayerTag(size_t index, size_t count);
  uint32_t layer, layer_bits;
};

// Finds the nearest surface in each pixel of a view, straight from depth images, with a compute
// shader. On a CPU that is many times faster than rasterising. See shaders/shared.h for the keys
// that it leaves. Call it outside the render pass.
class CloudSplatter {
 public:
  struct View {
    Camera eye;    // its lens is ignored
    Pixel corner;  // of the eye's picture, in the keys
    Rect part;     // what may be written
    Surface surface = Surface::points;
    float point_size = 1;
  };

  explicit CloudSplatter(const Pipelines& pipelines);

  // Makes `keys` this size, and empty. No submission in flight may be using them.
  void begin(const Submission& submission, Image& keys, Size size) const;
  void splat(const Submission& submission, const Image& keys, const View& view,
             const PlaneImage& depth, LayerTag tag);
  // Readies them to be read.
  static void end(const Submission& submission, const Image& keys);
  void drop_unused(const Submission& submission) { rays_.drop_unused(submission); }

 private:
  const Image& rays_for(const Submission& submission, Camera camera);

  const Pipelines& pipelines_;
  Variants points_, mesh_;
  ImageCache<Camera> rays_;  // what each pixel of a lens sees
};

}  // namespace depthscope::render
