#pragma once

#include "app/viewer/actions.h"

namespace depthscope::viewer {

// The names of the planes that a view draws. Those that it has no use for are empty.
struct ViewPlanes {
  std::string main, before;
  std::string under;                             // beneath a mask, or what `main` was cut from
  std::string color, color_before, color_under;  // of a cloud

  [[nodiscard]] std::array<std::string, 6> all() const {
    return {main, before, under, color, color_before, color_under};
  }
};

// What is under the mouse.
using FindSpot = std::function<std::optional<Spot>()>;
// Where a spot is on the canvas.
using PlaceSpot = std::function<std::optional<Vec2>(const Spot&)>;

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
  // Works the tool in hand.
  void use_tool(const FindSpot& spot) const;
  void draw_marks(const PlaceSpot& place) const;
  // Says what the mouse will do.
  void prompt(std::string_view words) const;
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
