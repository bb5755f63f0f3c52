#pragma once

#include <deque>

#include "render/cloud_splatter.h"
#include "render/color_tables.h"
#include "render/line_painter.h"

namespace depthscope::render {

// Draws clouds and meshes: splats them, colours each pixel, and adds their lines.
class CloudPainter {
 public:
  CloudPainter(const Pipelines& pipelines, Splatting splatting);

  // Before the render pass.
  void prepare(const Submission& submission, ColorTables& tables, Size canvas,
               std::span<const CloudDrawing> clouds);
  // Inside it, with the same clouds.
  void draw(const Submission& submission, std::span<const CloudDrawing> clouds) const;

 private:
  // As in cloud.frag.
  struct Constants {
    AffineRows to_camera;
    Vec2 focal, centre;
    Distortion distortion;
    Vec2 eye_centre;
    Range range;
    float eye_focal;
    float ray_limit_squared;
    LayerTag tag;
  };
  struct Draw {
    Rect area;
    const Pipeline* pipeline;
    Bindings bindings;
    Constants constants;
  };
  struct Lane {
    Keys keys;                   // the size of the canvas
    std::deque<Keys> seen_keys;  // for each layer whose colour comes from another place
  };

  static Constants constants_for(const CloudDrawing& cloud, const PlaneImage& plane, LayerTag tag);
  void add_layers(const Submission& submission, ColorTables& tables, const CloudDrawing& cloud,
                  std::span<const CloudLayer> layers, const Rect& part);
  const Image& splat_for_color_camera(const Submission& submission, const CloudLayer& layer);

  const Pipelines& pipelines_;
  CloudSplatter splatter_;
  LinePainter lines_;
  Variants colors_;
  std::array<Lane, frames_in_flight> lanes_;
  size_t seen_keys_used_ = 0;
  std::vector<Draw> draws_;
};

}  // namespace depthscope::render
