#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/camera.h"
#include "core/owned_plane.h"
#include "io/sink.h"

namespace depthscope {

// Camera::ray for every pixel, which is slow to work out through a lens.
struct CloudRays {
  explicit CloudRays(const Camera& of);
  Camera camera;
  std::vector<Vec2> table;
};

// What one camera adds to a cloud.
struct CloudPart {
  std::shared_ptr<const CloudRays> rays;  // of the depth
  OwnedPlane depth;
  std::optional<OwnedPlane> color, alpha;
  Camera color_camera;
  Pose to_cloud;  // from the depth camera
};

// In the depth camera's coordinates, from a frame that has a depth plane. `rays` is kept from one
// frame to the next.
CloudPart cloud_part(const OutputFrame& frame, std::shared_ptr<const CloudRays>& rays);
// For each reading three floats, and with colour an Rgba.
std::string cloud_points(const CloudPart& part);

// The bytes of a .ply file. `comments` are whole lines of its header. Faces join neighbouring
// readings, except across a jump in depth.
std::string encode_cloud(const std::vector<CloudPart>& parts, const std::string& comments,
                         bool has_faces);

}  // namespace depthscope
