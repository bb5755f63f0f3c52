#pragma once

#include "core/selection/cells.h"

namespace depthscope::selection {

// Finds the stage: the floor, tables and walls. They are large and flat, and either level or
// behind most of what borders on them.
class Backdrop {
 public:
  explicit Backdrop(const Cells& cells);

  // The last frame's findings, each of which may be empty, tip the doubtful cases.
  void find(std::span<const uint8_t> was_stage, std::span<const uint8_t> was_kept);
  // Whether it is in the plane of one, as a scrap of floor is that shows between legs.
  [[nodiscard]] bool is_in_plane(int cell) const { return is_in_plane_[cell] != 0; }
  // Whether it is on a surface too large to be a lap or a chest that was taken for one.
  [[nodiscard]] bool surely_holds(int cell) const {
    return holds(cell) && is_sure_[surface_[cell]] != 0;
  }
  // Takes the surface at this cell for a thing after all.
  void release(int cell);
  // Which wall, floor or table, from 1.
  [[nodiscard]] int surface_of(int cell) const { return surface_[cell]; }
  [[nodiscard]] bool holds(int cell) const { return surface_[cell] > 0; }

 private:
  // Inverse depth is linear in the ray on a plane, and a stereo camera's noise is even in it.
  struct Flat {
    Vec3 weights;
    float tolerance = 0;

    [[nodiscard]] float at(Vec2 ray) const { return dot(weights, {ray.x, ray.y, 1}); }
  };

  // Above 0 in front of it. Within a metre it is in metres, as no real wall is flatter than that.
  [[nodiscard]] float lead(const Flat& flat, int cell) const {
    const float depth = lesser(cells_[cell].depth, 1.0F);
    return (inverse_[cell] - flat.at(cells_.ray(cell))) * depth * depth;
  }
  [[nodiscard]] bool is_on(const Flat& flat, int cell) const;
  [[nodiscard]] bool has_tilt_of(const Flat& flat, int cell) const;
  [[nodiscard]] bool lies_along(const Flat& flat, int cell) const {
    return is_on(flat, cell) && has_tilt_of(flat, cell);
  }
  [[nodiscard]] Flat best_flat(int round) const;
  [[nodiscard]] Flat refitted(const Flat& flat) const;
  // 1 where what comes next that way is behind it, as beside a body.
  [[nodiscard]] float falls_away(const Flat& flat, int cell, int right, int down) const;
  [[nodiscard]] bool is_stage(const Flat& flat, int round) const;
  [[nodiscard]] float area_of_region(const Flat& flat) const;
  [[nodiscard]] bool is_level(const Flat& flat) const;
  void claim(const Flat& flat, int16_t surface);

  const Cells& cells_;
  std::span<const uint8_t> was_stage_, was_kept_;
  std::vector<float> inverse_;
  std::vector<int16_t> surface_;  // from 1; 0 for none
  std::vector<uint8_t> seen_in_;  // the last round that looked at it
  std::vector<uint8_t> is_sure_;  // for each surface
  std::vector<uint8_t> is_in_plane_;
  std::vector<int> samples_, region_;
};

}  // namespace depthscope::selection
