#pragma once

#include <functional>
#include <optional>

#include "core/camera.h"
#include "core/preset.h"

// What is dragged in a 3D view to change a pass. An eye stands in the handle's coordinates, and
// the mouse is at one of its pixels.
namespace depthscope::viewer {

struct Handle {
  enum class Form {
    face,   // slides along `axis`
    arrow,  // the same, and is drawn from `base`
    glide,  // in the plane of `axis` and `across`
    turn,   // about `axis` through `base`
  };

  std::string name;
  Form form = Form::face;
  Vec3 at, axis, across, base;
  Rgba color;
  // A face that is out of view is offered up to this far back along its axis, and jumps there.
  float slack = 0;
  bool is_spare = false;  // not offered from this side, though a drag may go on with it
  std::string reading;    // "width 1.2 m"
  // Sets the pass from how it was when the handle was made. `pull` is in lengths of `axis` and of
  // `across`, or in degrees.
  std::function<void(PassEntry&, Vec2 pull)> change;

  // How many axes from `at` it is shown: 0, or less by its slack. None where it cannot be seen.
  [[nodiscard]] std::optional<float> shown_at(const Camera& eye, float margin_pixels) const;
  // Of a drag that began on it where it was shown.
  [[nodiscard]] Vec2 pull(const Camera& eye, float shown, Vec2 from, Vec2 to) const;
};

// None behind the eye.
std::optional<Vec2> seen_at(const Camera& eye, Vec3 point);
// The length that one pixel spans there.
float metres_per_pixel(const Camera& eye, Vec3 point);
// The cosine between a direction and the line of sight to a point, without its sign.
float along_sight(const Camera& eye, Vec3 point, Vec3 direction);

}  // namespace depthscope::viewer
