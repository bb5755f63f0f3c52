#pragma once

#include "io/demo/stage.h"

namespace depthscope::demo {

inline constexpr float back_wall_z = 3.5F, left_wall_x = -2.25F, right_wall_x = 2.9F;
inline constexpr Vec3 lamp_bulb{-1.82F, 1.42F, 3.1F};

enum class Form { box, cone, ellipsoid };
enum class Finish { matt, glossy, fabric, stripes, wood, sunset, shapes, glowing };

// A solid that stands still, known by its distance field.
struct Prop {
  Form form = Form::box;
  Vec3 centre;
  Vec3 half;  // half its size; for an upright cone the radius below, half the height, the radius
              // above
  float rounding = 0;
  Vec3 albedo;
  Finish finish = Finish::matt;
  Label label = Label::furniture;
  Pose turn;  // from the room's axes to its own

  [[nodiscard]] Vec3 local(Vec3 point) const { return turn.rotate(point - centre); }
  [[nodiscard]] float distance(Vec3 point) const;
  [[nodiscard]] Vec3 normal(Vec3 point) const;
  // Half the size of the box around it, in its own frame.
  [[nodiscard]] Vec3 bounding_half() const {
    const float widest = greater(half.x, half.z);
    return form == Form::cone ? Vec3{widest, half.y, widest} : half;
  }
  [[nodiscard]] std::array<Vec3, 8> corners() const;
};

std::vector<Prop> furnish();

// Colours before lighting. `blur_m` is how much of the surface a pixel covers.
Vec3 floor_albedo(Vec3 point, float blur_m);
Vec3 wall_albedo(Vec3 point, bool is_back_wall, float blur_m);
Vec3 prop_albedo(const Prop& prop, Vec3 point, float blur_m);

}  // namespace depthscope::demo
