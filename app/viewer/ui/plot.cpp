#include "app/viewer/ui/plot.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/viewer/ui/widgets.h"

namespace depthscope::viewer::ui {
namespace {

using Curves = std::array<std::vector<ImVec2>, 2>;
constexpr std::array side_names{"raw", "filtered"};

// At least 2 mm, so that a flat line has a scale.
std::optional<Range> depths_in(const Curves& curves) {
  Range range{FLT_MAX, 0};
  for (const auto& curve : curves)
    for (const ImVec2 point : curve)
      if (point.y > 0) range = {std::min(range.low, point.y), std::max(range.high, point.y)};
  if (range.high == 0) return std::nullopt;
  const float spare = std::max(0.0F, 0.002F - (range.high - range.low)) / 2;
  return Range{range.low - spare, range.high + spare};
}

std::string readings_at(const Curves& curves, float x) {
  std::string words;
  for (size_t side = 0; side < curves.size(); ++side) {
    if (curves[side].empty()) continue;
    const float metres =
        std::ranges::min(curves[side], {}, [&](ImVec2 point) { return std::abs(point.x - x); }).y;
    words += fmt::format("{}{} {}", words.empty() ? "" : "    ", side_names[side],
                         metres > 0 ? fmt::format("{:.4f} m", metres) : "none");
  }
  return words;
}

}  // namespace

void depth_plot(const Curves& curves, std::optional<float> marker) {
  ImGui::Dummy(ImMax(ImGui::GetContentRegionAvail(), {1, 1}));
  const ImRect whole(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
  const ImRect box(whole.Min + ImVec2(px(54), 0), whole.Max);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  draw_ground(box, color::well);
  const std::optional<Range> range = depths_in(curves);
  if (!range) return;
  const auto place = [&](ImVec2 point) {
    return ImLerp(box.GetBL() + ImVec2(px(4), -px(6)), box.GetTR() + ImVec2(-px(4), px(6)),
                  ImVec2(point.x, (point.y - range->low) / (range->high - range->low)));
  };
  const auto upright = [&](float x) {
    const float column = std::floor(place({x, 0}).x);
    if (x >= 0 && x <= 1)
      list.AddRectFilled({column, box.Min.y}, {column + px(1), box.Max.y}, color::faint);
  };
  if (marker) upright(*marker);
  draw_text(fmt::format("{:.3f} m", range->high), whole.Min, {}, color::dim, Font::small);
  draw_text(fmt::format("{:.3f} m", range->low), whole.GetBL(), {0, 1}, color::dim, Font::small);
  for (size_t side = 0; side < curves.size(); ++side) {
    draw_text(side_names[side], {whole.Min.x, whole.GetCenter().y}, {0, side == 0 ? 1.0F : 0.0F},
              side_colors[side], Font::small);
    const auto finish_run = [&] {
      if (list._Path.Size == 1) list.PathLineTo(list._Path[0] + ImVec2(px(2), 0));
      list.PathStroke(side_colors[side], 0, side == 0 ? px(1) : px(3) / 2);
    };
    for (const ImVec2 point : curves[side])
      point.y > 0 ? list.PathLineTo(place(point)) : finish_run();
    finish_run();
  }
  if (!ImGui::IsItemHovered()) return;
  const float x =
      ImSaturate((ImGui::GetMousePos().x - box.Min.x - px(4)) / (box.GetWidth() - px(8)));
  upright(x);
  draw_tag(readings_at(curves, x), box.GetTR() + ImVec2(-px(4), px(4)), {1, 0});
}

}  // namespace depthscope::viewer::ui
