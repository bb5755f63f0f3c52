#include "render/plane_painter.h"

#include "shaders/shared.h"

namespace depthscope::render {
namespace {

uint32_t variant_of(const PlaneImage& plane) {
  if (!plane) return 0;
  switch (plane.kind) {
    case Kind::color: return DS_COLOR;
    case Kind::depth: return DS_DEPTH;
    case Kind::tensor: return DS_TENSOR;
    default: return 0;
  }
}

}  // namespace

bool is_split(const PlaneDrawing& drawing) {
  return drawing.before &&
         (drawing.comparison == Comparison::split || drawing.before.kind != drawing.plane.kind);
}

PlanePainter::PlanePainter(const Pipelines& pipelines)
    : pipelines_(pipelines),
      by_kind_{{{pipelines, "color.frag"},
                {pipelines, "depth.frag"},
                {pipelines, "mask.frag"},
                {pipelines, "field.frag"},
                {pipelines, "tensor.frag"}}},
      difference_(pipelines, "difference.frag") {}

PlanePainter::Draw PlanePainter::place(const PlaneDrawing& drawing, const Rect& part, Range range) {
  const Rect picture = drawing.picture();
  return {.area = overlap(part, picture),
          .bindings = {{drawing.plane.image}},
          .constants = {.corner = {static_cast<float>(picture.x), static_cast<float>(picture.y)},
                        .pixel_step = {1.0F / picture.size.width, 1.0F / picture.size.height},
                        .range = range,
                        .contour_step = contour_step(range),
                        .missing = missing_color(drawing.palette.map),
                        .gained = gained_color,
                        .lost = lost_color}};
}

PlanePainter::Draw PlanePainter::plain(const Submission& submission, ColorTables& tables,
                                       const PlaneDrawing& drawing, const Rect& part) const {
  const Kind kind = drawing.plane.kind;
  Draw draw = place(drawing, part, drawing.plane.brightness.value_or(drawing.range));
  uint32_t variant = 0;
  // Only colour is ever blended: between two depths there is no surface.
  if (kind == Kind::color && drawing.scale() < 1) {
    variant = DS_BLENDED;
    draw.bindings.first.filter = Filter::linear;
  }
  if (kind == Kind::mask) {
    variant = variant_of(drawing.under);
    draw.bindings.second = {(drawing.under ? drawing.under : drawing.plane).image};
  }
  if (kind == Kind::color || kind == Kind::depth) {
    const bool is_cut = drawing.under && drawing.under.kind == kind;
    if (is_cut) variant |= DS_DROPPED;
    draw.bindings.second = {(is_cut ? drawing.under : drawing.plane).image,
                            draw.bindings.first.filter};
  }
  if (drawing.plane.brightness) variant = DS_BRIGHTNESS;
  draw.pipeline = &by_kind_[static_cast<size_t>(kind)][variant];
  if (kind == Kind::depth)
    draw.bindings.third = {&tables.for_depth(submission, drawing.palette, drawing.range)};
  if (kind == Kind::field) draw.bindings.third = {&tables.for_map(submission, signed_color)};
  return draw;
}

PlanePainter::Draw PlanePainter::difference(const Submission& submission, ColorTables& tables,
                                            const PlaneDrawing& drawing) const {
  Draw draw = place(drawing, drawing.area, {-drawing.difference_reach, drawing.difference_reach});
  draw.pipeline = &difference_[variant_of(drawing.plane)];
  draw.bindings.second = {drawing.before.image};
  draw.bindings.third = {&tables.for_map(submission, difference_color)};
  draw.constants.missing = missing_color(ColorMap::turbo);
  return draw;
}

void PlanePainter::prepare(const Submission& submission, ColorTables& tables,
                           std::span<const PlaneDrawing> drawings) {
  draws_.clear();
  for (const PlaneDrawing& drawing : drawings) {
    if (!drawing.plane) continue;
    if (is_split(drawing)) {
      const auto [left, right] = split_area(drawing.area, drawing.split);
      PlaneDrawing earlier = drawing;
      earlier.plane = drawing.before;
      if (drawing.plane.kind != Kind::mask || earlier.plane.kind != Kind::mask) earlier.under = {};
      draws_.push_back(plain(submission, tables, earlier, left));
      draws_.push_back(plain(submission, tables, drawing, right));
    } else {
      draws_.push_back(drawing.before ? difference(submission, tables, drawing)
                                      : plain(submission, tables, drawing, drawing.area));
    }
  }
}

void PlanePainter::draw(VkCommandBuffer commands) const {
  for (const Draw& draw : draws_) {
    if (draw.area.is_empty()) continue;
    pipelines_.bind(commands, *draw.pipeline, draw.bindings, draw.constants);
    cover(commands, draw.area);
  }
}

}  // namespace depthscope::render
