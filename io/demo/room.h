#pragma once

#include "io/demo/props.h"

namespace depthscope::demo {

// A pixel's surface is one of these, or a prop's position plus their number.
struct Wall {
  Vec3 normal;
  float offset;
  [[nodiscard]] float distance(Vec3 point) const { return dot(normal, point) + offset; }
};
inline constexpr std::array<Wall, 4> walls{{{{0, 1, 0}, 0},
                                            {{0, 0, -1}, back_wall_z},
                                            {{1, 0, 0}, -left_wall_x},
                                            {{-1, 0, 0}, right_wall_x}}};

struct Solid : Prop {
  float radius;  // of a ball around it
};

struct Exposure {
  float sunlit = 1, open = 1;
};

// A point of the room, as a pixel sees it.
struct Spot {
  size_t surface = 0;
  Vec3 point, normal, view;
  float blur_m = 0;  // how much of the surface the pixel covers
};

// What stands in the room, and how it is lit.
class Room {
 public:
  Room();

  [[nodiscard]] std::span<const Solid> solids() const { return solids_; }
  // Null for a wall or the floor.
  [[nodiscard]] const Prop* prop(size_t surface) const {
    return surface < walls.size() ? nullptr : &solids_[surface - walls.size()];
  }
  [[nodiscard]] Label label(size_t surface) const {
    if (surface == floor_surface) return Label::floor;
    return surface < walls.size() ? Label::wall : prop(surface)->label;
  }
  // Costs many times as much as color().
  [[nodiscard]] Exposure exposure(const Spot& spot) const;
  [[nodiscard]] Rgb color(const Spot& spot, Exposure light) const;

 private:
  static constexpr size_t floor_surface = 0, back_wall_surface = 1;

  std::vector<Solid> solids_;
};

}  // namespace depthscope::demo
