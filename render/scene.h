#pragma once

#include <memory>
#include <optional>

#include "core/camera.h"
#include "render/color_map.h"
#include "render/guides.h"
#include "render/transfer.h"

// What to draw in one frame. Areas are not empty, lie within the canvas and do not overlap.
// On the canvas, pixel (x, y) covers x to x + 1, as a mouse position does. In a plane or an eye,
// its centre is at (x, y), as for every camera.
namespace depthscope::render {

inline constexpr Rgba view_background{11, 12, 15, 255};
inline constexpr size_t max_cloud_layers = 64;

// A plane on the device. A null image means that it is absent.
struct PlaneImage {
  const Image* image = nullptr;
  Kind kind = Kind::depth;
  Camera camera;
  std::optional<Range> brightness;  // of a field that is shown in grey: its black and its white

  explicit operator bool() const { return image != nullptr; }
};

// Views that share one zoom and pan together, whatever their planes' sizes.
struct Zoom {
  float factor = 1;         // 1 fits the whole plane
  Vec2 centre{0.5F, 0.5F};  // what is in the middle of the area, from 0 to 1 across the plane
  bool operator==(const Zoom&) const = default;
};

enum class Comparison {
  split,       // `before` on the left and the plane on the right
  difference,  // the plane less `before`; a split where their kinds differ
};

struct PlaneDrawing {
  Rect area;
  PlaneImage plane;
  // Optionally, and registered: for a mask, the colour or depth that it tints. For colour or depth,
  // the plane that it was cut from, which shows dimly where something is gone.
  PlaneImage under;
  Range range;  // of the colour map, for depth or a signed field
  Palette palette;
  Zoom zoom;

  PlaneImage before;  // optionally, what to compare it with
  Comparison comparison = Comparison::split;
  float split = 0.5F;  // from 0 to 1 across the area
  // The difference that gets the strongest colour, in the plane's unit. A colour channel or a mask
  // runs from 0 to 1.
  float difference_reach = 0.05F;

  // The rest need only `area`, `plane.camera` and `zoom`.

  // Where the whole plane lands. Zoomed in, that reaches past the area.
  [[nodiscard]] Rect picture() const;
  // Canvas pixels to one pixel of the plane.
  [[nodiscard]] float scale() const;
  [[nodiscard]] Vec2 to_plane(Vec2 on_canvas) const;
  [[nodiscard]] Vec2 to_canvas(Vec2 in_plane) const;
  // None off the picture.
  [[nodiscard]] std::optional<Pixel> pixel_at(Vec2 on_canvas) const;
  // Above 0 moves closer, keeping what is under the cursor there.
  [[nodiscard]] Zoom zoomed(Vec2 cursor, float notches) const;
  [[nodiscard]] Zoom panned(Vec2 drag) const;
};

// One camera's part of a cloud. Its colour, which may be a brightness, may come from another
// camera, with any lens.
struct CloudLayer {
  PlaneImage depth, color;
  bool is_dim = false;  // it shows only where no earlier layer has the same point
};

enum class Surface {
  points,
  mesh,   // shaded, and torn at depth jumps
  blend,  // a photograph made from every layer's colour; a mesh where there is none to paint with
};

enum class Paint {
  color,  // as `depth` for a layer without colour
  depth,  // the colour map, by distance from the layer's own camera
  clay,   // one colour, shaded, which shows the shape best
};

// How near a blend came to a real picture, over the pixels that its cameras see.
struct BlendScore {
  double psnr_db = 0;
  double share = 0;  // of the picture's pixels that counted
};

struct Blending {
  // For a cut-out subject: it shows wherever there is no reading, and its alpha is kept.
  std::optional<Rgba> background;
  bool is_quick = false;  // a quarter of the pixels, for an eye that is moving
  // Optionally, the picture of a camera that stands at the eye. It is drawn left of the split.
  PlaneImage real;
  // Optionally, where the comparison with it is left, once a later frame finds it done.
  std::shared_ptr<std::optional<BlendScore>> score;
};

struct CloudDrawing {
  Rect area;
  Camera eye;  // a pinhole of the area's size
  Range range;
  std::vector<CloudLayer> layers;  // up to max_cloud_layers, merged by their poses
  Palette palette;
  Surface surface = Surface::points;
  Paint paint = Paint::color;
  float point_size = 1;     // 1 just closes the gaps between points; a point is at least a pixel
  std::vector<Line> lines;  // hidden by what is in front of them: see add_grid and add_frustum
  float line_width = 1;     // in pixels

  std::vector<CloudLayer> before;  // optionally, what to draw left of the split
  float split = 0.5F;              // from 0 to 1 across the area
  Blending blending;

  [[nodiscard]] bool is_blended() const;
  [[nodiscard]] bool is_split() const { return !before.empty() || (is_blended() && blending.real); }

  // Where a point in the view's coordinates lands; none behind the eye.
  [[nodiscard]] std::optional<Vec2> to_canvas(Vec3 point) const;
};

struct Scene {
  std::vector<PlaneDrawing> planes;
  std::vector<CloudDrawing> clouds;
};

// The parts of an area left and right of a split. Either may be empty.
std::array<Rect, 2> split_area(const Rect& area, float split);

// The values between a field's contour lines.
float contour_step(Range range);

}  // namespace depthscope::render
