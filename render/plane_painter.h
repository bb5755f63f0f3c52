#pragma once

#include "render/color_tables.h"
#include "render/pipeline.h"
#include "render/scene.h"

namespace depthscope::render {

// Draws planes of every kind, alone or compared.
class PlanePainter {
 public:
  explicit PlanePainter(const Pipelines& pipelines);

  // Before the render pass.
  void prepare(const Submission& submission, ColorTables& tables,
               std::span<const PlaneDrawing> drawings);
  // Inside it.
  void draw(VkCommandBuffer commands) const;

 private:
  // As in plane.glsl.
  struct Constants {
    Vec2 corner, pixel_step;
    Range range;
    float contour_step;
    Rgba missing, gained, lost;
  };
  struct Draw {
    Rect area;
    const Pipeline* pipeline = nullptr;
    Bindings bindings;
    Constants constants;
  };

  static Draw place(const PlaneDrawing& drawing, const Rect& part, Range range);
  Draw plain(const Submission& submission, ColorTables& tables, const PlaneDrawing& drawing,
             const Rect& part) const;
  Draw difference(const Submission& submission, ColorTables& tables,
                  const PlaneDrawing& drawing) const;

  const Pipelines& pipelines_;
  std::array<Variants, 5> by_kind_;
  Variants difference_;
  std::vector<Draw> draws_;
};

// Whether it is drawn as `before` on one side and the plane on the other.
bool is_split(const PlaneDrawing& drawing);

}  // namespace depthscope::render
