#include "app/viewer/state/shapes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/viewer/state/numbers.h"
#include "core/length.h"
#include "core/step_setup.h"

namespace depthscope::viewer {
namespace {

constexpr Rgba shape_blue{84, 190, 255, 255}, shape_amber{250, 195, 90, 255},
    shape_white{230, 233, 239, 255};
// Red and blue are those of the grid.
constexpr std::array<Rgba, 3> axis_colors{
    {{245, 110, 110, 255}, {120, 220, 130, 255}, {110, 155, 255, 255}}};
constexpr std::array box_axes{&Vec3::x, &Vec3::y, &Vec3::z};
constexpr int drag_steps = 100;  // in a metre

Rgba with_alpha(Rgba color, uint8_t alpha) { return {color.r, color.g, color.b, alpha}; }

// Faint where it is hidden, which tells what is in front of it.
void add_edge(Shape& shape, Vec3 from, Vec3 to, Rgba color) {
  shape.lines.push_back({from, to, with_alpha(color, 80), 1, true});
  shape.lines.push_back({from, to, color, 2});
}

// A lattice is hidden by what pokes through it, and so shows where the plane cuts.
void add_lattice(Shape& shape, Vec3 corner, Vec3 u, Vec3 v, Rgba color) {
  const float step = std::max(length(u), length(v)) / 16;
  for (const auto& [side, other] : {std::pair(u, v), std::pair(v, u)}) {
    const int count = step > 0 ? static_cast<int>(std::lround(length(side) / step)) : 0;
    for (int i = 1; i < count; ++i) {
      const Vec3 start = corner + side * (static_cast<float>(i) / count);
      shape.lines.push_back({start, start + other, color});
    }
  }
}

void add_sheet(Shape& shape, Vec3 corner, Vec3 u, Vec3 v, Rgba color, bool is_lit) {
  add_lattice(shape, corner, u, v, with_alpha(color, is_lit ? 190 : 75));
  const std::array corners{corner, corner + u, corner + u + v, corner + v};
  for (size_t i = 0; i < 4; ++i) add_edge(shape, corners[i], corners[(i + 1) % 4], color);
}

// For a setting in metres, which stays within `limits`.
Handle setting_handle(const PassEntry& entry, const std::string& key, Range limits) {
  const float start = std::get<float>(entry.value(key));
  limits.high = std::max(limits.low, limits.high);
  std::string reading = fmt::format("{} {}", key, number_text(start, "m"));
  std::ranges::replace(reading, '_', ' ');
  return {.name = key, .reading = reading, .change = [=](PassEntry& changed, Vec2 pull) {
            changed.set(
                key, std::clamp(rounded_to(start + pull.x, drag_steps), limits.low, limits.high));
          }};
}

Vec3 box_axis(const MaskBox& box, size_t axis) {
  Vec3 own;
  own.*box_axes[axis] = 1;
  return box.pose().rotate(own);
}

// The opposite face stays where it is.
Handle face_handle(const MaskBox& box, size_t axis, bool is_high) {
  constexpr std::array names{"left", "right", "top", "bottom", "front", "back"};
  constexpr std::array sides{"width", "height", "depth"};
  const Vec3 out = box_axis(box, axis) * (is_high ? 1 : -1);
  const float side = box.size.*box_axes[axis];
  return {.name = names[2 * axis + static_cast<size_t>(is_high)],
          .at = box.center + out * (side / 2),
          .axis = out,
          .color = shape_blue,
          .slack = side,
          .reading = fmt::format("{} {}", sides[axis], number_text(side, "m")),
          .change = [=](PassEntry& entry, Vec2 pull) {
            MaskBox changed = box;
            const float now =
                std::clamp(rounded_to(side + pull.x, drag_steps), 0.0F, positive_metres.high);
            changed.size.*box_axes[axis] = now;
            changed.center = box.center + out * ((now - side) / 2);
            changed.write(entry);
          }};
}

Handle moving_handle(const MaskBox& box, Handle handle) {
  handle.base = box.center;
  handle.reading = fmt::format("center {}, {}, {} m", box.center.x, box.center.y, box.center.z);
  handle.change = [box, axis = handle.axis, across = handle.across](PassEntry& entry, Vec2 pull) {
    MaskBox changed = box;
    changed.center = box.center + axis * rounded_to(pull.x, drag_steps) +
                     across * rounded_to(pull.y, drag_steps);
    changed.write(entry);
  };
  return handle;
}

void add_moving_handles(Shape& shape, const MaskBox& box, const Camera& eye, float arrow_pixels) {
  const auto facing = [&](size_t axis) {
    return along_sight(eye, box.center, box_axis(box, axis));
  };
  // Over the floor wherever that can be seen well enough, as boxes mostly stand on it.
  const size_t normal = facing(1) > 0.25F ? 1 : facing(2) >= facing(0) ? 2 : 0;
  shape.handles.push_back(moving_handle(box, {.name = "move",
                                              .form = Handle::Form::glide,
                                              .at = box.center,
                                              .axis = box_axis(box, (normal + 1) % 3),
                                              .across = box_axis(box, (normal + 2) % 3),
                                              .color = shape_white}));
  for (size_t axis = 0; axis < 3; ++axis) {
    // Up, and the way of the other two, to the same length on the screen.
    const Vec3 way = box_axis(box, axis) * (axis == 1 ? -1 : 1);
    const float breadth = std::sqrt(std::max(1 - facing(axis) * facing(axis), 0.1F));
    const float reach = arrow_pixels * metres_per_pixel(eye, box.center) / breadth;
    shape.handles.push_back(moving_handle(box, {.name = fmt::format("move {}", "xyz"[axis]),
                                                .form = Handle::Form::arrow,
                                                .at = box.center + way * reach,
                                                .axis = way,
                                                .color = axis_colors[axis],
                                                .is_spare = facing(axis) > 0.985F}));
  }
}

// One at each corner of the top, of which the nearest in view is offered.
void add_turning_handles(Shape& shape, const MaskBox& box, const Camera& eye, float margin_pixels) {
  const Pose pose = box.pose();
  const Vec3 half = box.size * 0.5F;
  for (int corner = 0; corner < 4; ++corner) {
    const bool is_right = (corner & 1) != 0, is_back = (corner & 2) != 0;
    shape.handles.push_back(
        {.name = fmt::format("turn {}", corner),
         .form = Handle::Form::turn,
         .at = pose.apply({is_right ? half.x : -half.x, -half.y, is_back ? half.z : -half.z}),
         .axis = box_axis(box, 1),
         .base = pose.apply({0, -half.y, 0}),
         .color = shape_amber,
         .is_spare = true,
         .reading = "turn " + number_text(box.degrees.y, "°"),
         .change = [box](PassEntry& entry, Vec2 pull) {
           MaskBox changed = box;
           changed.degrees.y = rounded_to(std::remainder(box.degrees.y + pull.x, 360.0F), 1);
           changed.write(entry);
         }});
  }
  const auto distance = [&](const Handle& corner) {
    return corner.shown_at(eye, margin_pixels) ? length(corner.at - eye.to_rig.translation)
                                               : INFINITY;
  };
  std::ranges::min_element(std::span(shape.handles).last(4), {}, distance)->is_spare = false;
}

}  // namespace

bool has_shape(const Pass& pass) {
  return pass.type == "box_mask" || pass.type == "range_mask" || pass.type == "plane_mask";
}

Shape box_shape(const MaskBox& box, const Camera& eye, float arrow_pixels, std::string_view lit) {
  Shape shape;
  const Pose pose = box.pose();
  std::vector<render::Line> edges;
  render::add_box(edges, box.size * -0.5F, box.size * 0.5F, shape_blue);
  for (const render::Line& edge : edges)
    add_edge(shape, pose.apply(edge.from), pose.apply(edge.to), edge.color);
  add_moving_handles(shape, box, eye, arrow_pixels);
  for (size_t axis = 0; axis < 3; ++axis) {
    const auto side = [&](size_t other) {
      return box_axis(box, other % 3) * (box.size.*box_axes[other % 3]);
    };
    const Vec3 u = side(axis + 1), v = side(axis + 2);
    for (const bool is_high : {false, true}) {
      Handle& face = shape.handles.emplace_back(face_handle(box, axis, is_high));
      face.is_spare = along_sight(eye, box.center, face.axis) > 0.997F;
      if (face.name == lit)
        add_lattice(shape, face.at - (u + v) * 0.5F, u, v, with_alpha(shape_blue, 170));
    }
  }
  add_turning_handles(shape, box, eye, arrow_pixels / 2);
  const auto [width, height, depth] = box.size;
  if (std::min({width, height, depth}) == 0) shape.advice = "The box is empty. Try Pick a thing";
  if (std::min({width, height, depth}) > 4 * length(box.center - eye.to_rig.translation))
    shape.advice = "The box is far larger than the view. Try Fit to the scene";
  return shape;
}

Shape range_shape(const PassEntry& entry, const Camera& camera, std::string_view lit) {
  const float near = std::get<float>(entry.value("near")),
              far = std::get<float>(entry.value("far"));
  const Vec3 corner{-(camera.cx + 0.5F) / camera.fx, -(camera.cy + 0.5F) / camera.fy, 1};
  const Vec3 u{camera.size.width / camera.fx, 0, 0}, v{0, camera.size.height / camera.fy, 0};
  Shape shape;
  for (const bool is_far : {false, true}) {
    const float depth = std::max(0.0F, is_far ? far : near);
    Handle handle = is_far ? setting_handle(entry, "far", {near, any_metres.high})
                           : setting_handle(entry, "near", {0, far});
    // Apart, so that neither hides the other from beside the camera.
    handle.axis = corner + u * 0.5F + v * (is_far ? 0.3F : 0.6F);
    handle.at = handle.axis * depth;
    handle.slack = depth;
    handle.color = is_far ? shape_blue : shape_amber;
    add_sheet(shape, corner * depth, u * depth, v * depth, handle.color, lit == handle.name);
    shape.handles.push_back(std::move(handle));
  }
  return shape;
}

Shape heights_shape(const PassEntry& entry, const Ground& floor, std::span<const Vec3> points,
                    Vec3 right, std::string_view lit) {
  constexpr float margin_m = 0.5F;
  const Vec3 up = floor.normal;
  // A wall may be the plane, and `right` may then be its normal.
  if (std::abs(dot(right, up)) > 0.9F) right = {right.z, -right.x, right.y};
  const Vec3 ahead = unit(cross(up, right)), across = cross(ahead, up);
  std::vector<float> values(points.size());
  const auto extent = [&](Vec3 way) {
    std::ranges::transform(points, values.begin(), [&](Vec3 point) { return dot(point, way); });
    return Range{render::percentile(values, 0.02F) - margin_m,
                 render::percentile(values, 0.98F) + margin_m};
  };
  const Range x = extent(across), z = extent(ahead);
  const Vec3 u = across * (x.high - x.low), v = ahead * (z.high - z.low);
  const float low = std::get<float>(entry.value("min_height"));
  const float high = std::get<float>(entry.value("max_height"));
  Shape shape;
  for (const bool is_high : {false, true}) {
    const float height = is_high ? high : low;
    const Vec3 corner = across * x.low + ahead * z.low + up * (height - floor.offset);
    Handle handle = is_high ? setting_handle(entry, "max_height", {low, any_metres.high})
                            : setting_handle(entry, "min_height", {any_metres.low, high});
    handle.at = corner + u * (is_high ? 0.55F : 0.45F) + v * 0.5F;
    handle.axis = up;
    handle.slack = std::max(0.0F, height);
    handle.color = is_high ? shape_blue : shape_amber;
    add_sheet(shape, corner, u, v, handle.color, lit == handle.name);
    shape.handles.push_back(std::move(handle));
  }
  return shape;
}

}  // namespace depthscope::viewer
