#pragma once

#include "app/viewer/state/shapes.h"
#include "app/viewer/views/view.h"

namespace depthscope::viewer {

// The box or the planes of the open pass in one 3D view, for the length of one frame.
class ShapeTool {
 public:
  explicit ShapeTool(const View& view);

  // Steps back until the whole shape is in view, where the eye is asked to.
  void make_room(Look::Eye& eye, Size size) const;
  // Over the last item. Returns whether a handle has the mouse, which nothing else may then use.
  bool drag(const Camera& eye);
  // Once the eye has moved.
  void draw(render::CloudDrawing& cloud) const;

 private:
  // A handle that is on the screen.
  struct Shown {
    const Handle* handle;
    float offset;  // see Handle::shown_at
    Vec2 pixel;
  };

  void locate(const PassEntry& entry);
  void find_floor(const PassEntry& entry);
  // Null where there is nothing to draw.
  [[nodiscard]] const PassEntry* entry() const;
  // In the shape's coordinates, as the rest take it.
  [[nodiscard]] Camera own_eye(const Camera& eye) const;
  [[nodiscard]] Shape shape(const Camera& eye) const;
  [[nodiscard]] std::vector<Shown> shown(const Shape& shape, const Camera& eye) const;
  [[nodiscard]] bool is_dragging() const;
  void draw_handle(const Shown& one, const Camera& eye) const;

  const View& view_;
  Workbench& bench_;
  std::optional<Pose> to_view_;  // from the shape's coordinates
  Camera camera_;                // of a range's input
  Ground floor_;                 // of heights, in the view's coordinates
  std::string obstacle_;         // why there is nothing to draw
  std::string lit_;              // the handle that is pointed at or dragged
};

}  // namespace depthscope::viewer
