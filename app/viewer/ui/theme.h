#pragma once

#include <imgui.h>
#include <imgui_internal.h>

#include "core/plane.h"

namespace depthscope::viewer::ui {

namespace color {
inline constexpr ImU32 bar = IM_COL32(18, 20, 25, 255);
inline constexpr ImU32 panel = IM_COL32(24, 27, 33, 255);
inline constexpr ImU32 card = IM_COL32(33, 37, 45, 255);
inline constexpr ImU32 popup = IM_COL32(41, 46, 56, 255);
inline constexpr ImU32 well = IM_COL32(14, 16, 20, 255);
inline constexpr ImU32 control = IM_COL32(48, 54, 66, 255);
inline constexpr ImU32 hovered = IM_COL32(63, 71, 87, 255);
inline constexpr ImU32 chosen = IM_COL32(30, 72, 102, 255);
inline constexpr ImU32 text = IM_COL32(230, 233, 239, 255);
inline constexpr ImU32 dim = IM_COL32(154, 163, 178, 255);
inline constexpr ImU32 faint = IM_COL32(98, 106, 121, 255);
inline constexpr ImU32 accent = IM_COL32(84, 190, 255, 255);
inline constexpr ImU32 good = IM_COL32(104, 214, 150, 255);
inline constexpr ImU32 warning = IM_COL32(250, 195, 90, 255);
inline constexpr ImU32 warning_ground = IM_COL32(54, 44, 22, 255);
inline constexpr ImU32 error = IM_COL32(255, 116, 112, 255);
inline constexpr ImU32 shade = IM_COL32(8, 9, 12, 205);  // behind words over a picture
}  // namespace color

enum class Font { regular, bold, small };

// Sets ImGui's style and builds its fonts, at `scale` times the usual size.
void apply_theme(float scale);
ImFont* font(Font which);
// A length that is `pixels` at the usual size.
float px(float pixels);

inline ImU32 packed(Rgba c) { return IM_COL32(c.r, c.g, c.b, c.a); }
Rgba unpacked(ImU32 color);
ImU32 faded(ImU32 color, float opacity);

}  // namespace depthscope::viewer::ui
