#pragma once

#include "app/viewer/actions.h"

namespace depthscope::viewer {

// The names of the planes that a view draws. Those that it has no use for are empty.
struct ViewPlanes {
  std::string main, before;
  std::string under;                // beneath a mask
  std::string color, color_before;  // of a cloud

  [[nodiscard]] std::array<std::string, 5> all() const {
    return {main, before, under, color, color_before};
  }
};

// One view, for the length of one frame.
struct View {
  Workbench& bench;
  size_t index;  // of its pane
  Pane& pane;
  const ViewPlanes& planes;
  ImRect body;
  std::span<const interop::Delivery* const> deliveries;  // for each camera; null before its first
  render::Scene& scene;

  [[nodiscard]] render::PlaneImage image(const std::string& plane, size_t lane) const;
  // Takes the mouse for the split's handle, where there is one, and then for the whole body, which
  // becomes ImGui's last item. `sides` name the two parts, unless they are before and after.
  void take_mouse(bool is_split, std::array<const char*, 2> sides = {}) const;
  // Over the last item.
  [[nodiscard]] bool is_panning() const;
  // Works the tool in hand with the left button. `spot` finds what is under the mouse.
  void use_tool(const std::function<std::optional<Spot>()>& spot) const;
  // `place` finds a spot on the canvas.
  void draw_marks(const std::function<std::optional<Vec2>(const Spot&)>& place) const;
  void draw_message(std::string_view words) const;
};

// Each returns what it drew, so that the header can explain the colours.
std::optional<render::PlaneDrawing> draw_plane_view(const View& view);
void draw_cloud_view(const View& view);
void draw_model_view(const View& view);
void draw_view_header(const View& view, const ImRect& area,
                      const std::optional<render::PlaneDrawing>& drawing);

// Frames a 3D view's eye on the stage, unless the user has moved it.
void frame_eye(const View& view, const render::Stage& stage, Size size, Look::Eye& eye);
// Moves it with the mouse, over the last item. Returns whether a double click asks for a new pivot.
bool steer_eye(const View& view, Size size, Look::Eye& eye);

// While a flight is previewed in this view, it makes the drawing that of the export and returns
// true. Pressing on the last item ends the preview.
bool preview_flight(const View& view, render::CloudDrawing& cloud);

// Sets what the dropper in hand is for from a place in the picture.
void drop_at(Workbench& bench, const Spot& spot);
// Between the line's ends as they are in this frame.
std::optional<float> line_length(Opened& opened, const std::array<Spot, 2>& line,
                                 const std::string& plane);

inline Rect to_rect(const ImRect& area) {
  return {static_cast<int>(area.Min.x),
          static_cast<int>(area.Min.y),
          {static_cast<int>(area.GetWidth()), static_cast<int>(area.GetHeight())}};
}
inline Vec2 to_vec(ImVec2 point) { return {point.x, point.y}; }
inline ImVec2 to_im(Vec2 point) { return {point.x, point.y}; }
inline Vec2 to_vec(Pixel pixel) {
  return {static_cast<float>(pixel.x), static_cast<float>(pixel.y)};
}

}  // namespace depthscope::viewer
