#pragma once

#include "core/camera.h"
#include "core/parameter.h"
#include "render/transfer.h"

// What to draw in one frame. Areas are not empty, lie within the canvas and do not overlap.
namespace depthscope::render {

inline constexpr Rgba view_background{11, 12, 15, 255};
inline constexpr size_t max_cloud_layers = 16;

// A plane on the device. A null image means that it is absent.
struct PlaneImage {
  const Image* image = nullptr;
  Kind kind = Kind::depth;
  Camera camera;

  explicit operator bool() const { return image != nullptr; }
};

struct PlaneDrawing {
  Rect area;
  PlaneImage plane;
  PlaneImage under;  // for a mask, optionally: registered colour or depth
  Range range;       // of the colour map, for depth or a field

  // Where the plane lands: as large as fits, and centred.
  [[nodiscard]] Rect picture() const;
};

// One camera's part of a cloud. Without colour its points take the depth colour map.
struct CloudLayer {
  PlaneImage depth, color;
};

struct CloudDrawing {
  Rect area;
  Camera eye;  // a pinhole of the area's size
  Range range;
  std::vector<CloudLayer> layers;  // up to max_cloud_layers, merged by their poses
};

struct Scene {
  std::vector<PlaneDrawing> planes;
  std::vector<CloudDrawing> clouds;
};

// The values between a field's contour lines.
float contour_step(Range range);

}  // namespace depthscope::render
