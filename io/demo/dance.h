#pragma once

#include "io/demo/stage.h"

namespace depthscope::demo {

enum class Skin { shell, accent, joint, face, chest };

// Every point within `radius` of the line from `start` to `end`.
struct Limb {
  Vec3 start, end;
  float radius = 0;
  Skin skin = Skin::shell;
};

// A place and the axes of what stands there, as seen by someone facing it.
struct Axes {
  Vec3 origin, right{1, 0, 0}, up{0, 1, 0}, front{0, 0, -1};

  [[nodiscard]] Vec3 at(float x, float y, float z) const {
    return origin + right * x + up * y + front * z;
  }
  [[nodiscard]] Vec3 local(Vec3 point) const {
    const Vec3 offset = point - origin;
    return {dot(offset, right), dot(offset, up), dot(offset, front)};
  }
};

// A small robot that steps from side to side and waves.
struct Figure {
  std::vector<Limb> limbs;
  Axes head, chest;
  float eye_height = 1;  // 0 in a blink
};

Figure pose_figure(int frame);

}  // namespace depthscope::demo
