#include "app/viewer/ui/icons.h"

#include <initializer_list>

namespace depthscope::viewer::ui {
namespace {

// Draws on a grid from -8 to 8.
struct Pen {
  using Points = std::initializer_list<ImVec2>;

  ImVec2 centre;
  ImU32 color;
  float mirror = 1;
  float unit = px(16) / 16;
  ImDrawList* list = ImGui::GetWindowDrawList();

  [[nodiscard]] ImVec2 at(ImVec2 point) const {
    return centre + ImVec2(point.x * mirror, point.y) * unit;
  }
  void trace(Points points) const {
    for (const ImVec2 point : points) list->PathLineTo(at(point));
  }
  void line(Points points, ImDrawFlags flags = 0) const {
    trace(points);
    list->PathStroke(color, flags, 1.4F * unit);
  }
  void outline(Points points) const { line(points, ImDrawFlags_Closed); }
  // Clockwise, as drawn.
  void solid(Points points) const {
    trace(points);
    list->PathFillConvex(color);
  }
  void box(float left, float top, float right, float bottom) const {
    list->AddRectFilled(at({left, top}), at({right, bottom}), color, unit);
  }
  void dot(ImVec2 point, float radius) const {
    list->AddCircleFilled(at(point), radius * unit, color, 16);
  }
  void arc(ImVec2 middle, float radius, float from_turns, float to_turns) const {
    for (int i = 0; i <= 16; ++i) {
      const float angle = 2 * IM_PI * ImLerp(from_turns, to_turns, i / 16.0F);
      list->PathLineTo(at(middle + ImVec2(ImCos(angle), ImSin(angle)) * radius));
    }
    line({});
  }
};

}  // namespace

void draw_icon(Icon icon, ImVec2 centre, ImU32 color) {
  const Pen pen{ImFloor(centre), ImGui::GetColorU32(color), icon == Icon::redo ? -1.0F : 1.0F};
  const auto boxes = [&](std::initializer_list<ImVec4> all) {
    for (const ImVec4& box : all) pen.box(box.x, box.y, box.z, box.w);
  };
  switch (icon) {
    case Icon::none: return;
    case Icon::play: return pen.solid({{-4, -6.5F}, {7, 0}, {-4, 6.5F}});
    case Icon::pause: return boxes({{-5, -6, -1, 6}, {1, -6, 5, 6}});
    case Icon::previous: pen.box(-5, -5, -3, 5); return pen.solid({{5, -5}, {5, 5}, {-3, 0}});
    case Icon::next: pen.box(3, -5, 5, 5); return pen.solid({{-5, -5}, {3, 0}, {-5, 5}});
    case Icon::loop:
      pen.line({{-6, 1}, {-6, -2}, {-4, -4}, {4, -4}});
      pen.line({{6, -1}, {6, 2}, {4, 4}, {-4, 4}});
      pen.solid({{3, -7}, {7, -4}, {3, -1}});
      return pen.solid({{-3, 7}, {-7, 4}, {-3, 1}});
    case Icon::record: return pen.dot({}, 5);
    case Icon::one_view: return pen.box(-7, -5, 7, 6);
    case Icon::two_views: return boxes({{-7, -5, -1, 6}, {1, -5, 7, 6}});
    case Icon::three_views: return boxes({{-7, -5, -2, 0}, {-7, 1, -2, 6}, {-1, -5, 7, 6}});
    case Icon::four_views:
      return boxes({{-7, -5, 0, 0}, {-7, 1, 0, 6}, {1, -5, 8, 0}, {1, 1, 8, 6}});
    case Icon::pointer: return pen.outline({{-4, -6}, {5, 2}, {0, 2.5F}, {-4, 6}});
    case Icon::wand:
      pen.line({{-6, 6}, {0.5F, -0.5F}});
      pen.solid({{3, -8}, {4.2F, -3}, {3, 2}, {1.8F, -3}});
      pen.solid({{-2, -3}, {3, -4.2F}, {8, -3}, {3, -1.8F}});
      pen.dot({-4, -5}, 1);
      return pen.dot({5, 4}, 1);
    case Icon::probe:
      pen.arc({}, 4.5F, 0, 1);
      return boxes({{-8, -1, -3, 1}, {3, -1, 8, 1}, {-1, -8, 1, -3}, {-1, 3, 1, 8}});
    case Icon::line:
      pen.dot({-5, 5}, 2.3F);
      pen.dot({5, -5}, 2.3F);
      return pen.line({{-5, 5}, {5, -5}});
    case Icon::rectangle:
      return pen.outline({{-6.5F, -4.5F}, {6.5F, -4.5F}, {6.5F, 5.5F}, {-6.5F, 5.5F}});
    case Icon::split:
      pen.box(-7, -5, 0, 6);
      return pen.outline({{-6.5F, -4.5F}, {6.5F, -4.5F}, {6.5F, 5.5F}, {-6.5F, 5.5F}});
    case Icon::difference: return pen.outline({{0, -5.5F}, {6, 5.5F}, {-6, 5.5F}});
    case Icon::eye:
      pen.arc({0, 3.8F}, 8, 0.58F, 0.92F);
      pen.arc({0, -3.8F}, 8, 0.08F, 0.42F);
      return pen.dot({}, 2.2F);
    case Icon::dropper:
      pen.outline({{1, -3.5F}, {3.5F, -1}, {-3, 5.5F}, {-6, 6}, {-5.5F, 3}});
      pen.line({{-0.5F, -5}, {5, 0.5F}});
      return pen.dot({4, -4}, 2.6F);
    case Icon::reset:
      pen.arc({}, 4.5F, 0.58F, 1.42F);
      return pen.solid({{-6, -6}, {-1.5F, -1.5F}, {-6, -1.5F}});
    case Icon::undo:
    case Icon::redo:
      pen.line({{-2.5F, -6}, {-6, -2.5F}, {-2.5F, 1}});
      pen.trace({{-6, -2.5F}});
      return pen.arc({2, 1.5F}, 4, 0.75F, 1.3F);
    case Icon::close: pen.line({{-4, -4}, {4, 4}}); return pen.line({{-4, 4}, {4, -4}});
    case Icon::more:
      for (const float y : {-4.5F, 0.0F, 4.5F}) pen.dot({0, y}, 1.4F);
      return;
    case Icon::open: return pen.line({{-3.5F, -1.5F}, {0, 2}, {3.5F, -1.5F}});
    case Icon::closed: return pen.line({{-1.5F, -3.5F}, {2, 0}, {-1.5F, 3.5F}});
    case Icon::folder: return boxes({{-7, -5, -1, 0}, {-7, -3, 7, 6}});
    case Icon::file:
      return pen.outline({{-4.5F, -6}, {1.5F, -6}, {4.5F, -3}, {4.5F, 6}, {-4.5F, 6}});
    case Icon::up: pen.line({{-5, -1}, {0, -6}, {5, -1}}); return pen.line({{0, -6}, {0, 6}});
  }
}

}  // namespace depthscope::viewer::ui
