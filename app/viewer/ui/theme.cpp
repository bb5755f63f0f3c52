#include "app/viewer/ui/theme.h"

#include <bit>
#include <cmath>
#include <utility>

#include "core/embedded.h"

namespace depthscope {
std::span<const EmbeddedFile> embedded_fonts();
}

namespace depthscope::viewer::ui {
namespace {

float current_scale = 1;

// Latin, Greek, Cyrillic, punctuation, arrows and the signs of arithmetic.
constexpr ImWchar glyph_ranges[] = {0x20,   0x17F,  0x370,  0x45F,  0x2010, 0x203A,
                                    0x2190, 0x2195, 0x2211, 0x2265, 0};

void add_font(size_t file, float size) {
  const std::string_view bytes = embedded_fonts()[file].bytes;
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.OversampleH = 2;
  config.RasterizerMultiply = 1.15F;
  ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(bytes.data()),
                                             static_cast<int>(bytes.size()), px(size), &config,
                                             glyph_ranges);
}

// Running numbers would otherwise shake.
void make_digits_one_width(ImFont& font) {
  const float width = font.FindGlyph('0')->AdvanceX;
  for (ImFontGlyph& glyph : font.Glyphs) {
    if (glyph.Codepoint < '0' || glyph.Codepoint > '9') continue;
    const float shift = (width - std::exchange(glyph.AdvanceX, width)) / 2;
    glyph.X0 += shift;
    glyph.X1 += shift;
  }
  font.BuildLookupTable();
}

void set_colors(ImGuiStyle& style) {
  const auto set = [&](ImU32 value, std::initializer_list<ImGuiCol> uses) {
    for (const ImGuiCol use : uses) style.Colors[use] = ImGui::ColorConvertU32ToFloat4(value);
  };
  set(color::text, {ImGuiCol_Text});
  set(color::dim, {ImGuiCol_TextDisabled});
  set(color::popup, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
  set(color::well, {ImGuiCol_FrameBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive});
  set(color::control, {ImGuiCol_Button, ImGuiCol_ScrollbarGrab});
  set(color::faint, {ImGuiCol_Border});
  set(faded(color::shade, 0.7F), {ImGuiCol_ModalWindowDimBg});
  set(color::hovered, {ImGuiCol_ButtonHovered, ImGuiCol_ScrollbarGrabHovered, ImGuiCol_Separator,
                       ImGuiCol_HeaderHovered});
  set(color::chosen,
      {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg});
  set(color::accent, {ImGuiCol_CheckMark, ImGuiCol_DragDropTarget, ImGuiCol_ScrollbarGrabActive});
  set(0, {ImGuiCol_ScrollbarBg, ImGuiCol_MenuBarBg, ImGuiCol_ChildBg, ImGuiCol_NavHighlight});
}

}  // namespace

void apply_theme(float scale) {
  current_scale = scale;
  ImGuiStyle& style = ImGui::GetStyle() = {};
  style.WindowPadding = {12, 10};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {6, 6};
  style.WindowRounding = style.PopupRounding = 6;
  style.FrameRounding = style.ChildRounding = 4;
  style.ScrollbarSize = 10;
  style.WindowMinSize = {2, 2};
  style.DisabledAlpha = 0.35F;
  style.ScaleAllSizes(scale);
  set_colors(style);

  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  add_font(0, 16);
  add_font(1, 16);
  add_font(0, 14);
  atlas.Build();
  for (ImFont* each : atlas.Fonts) make_digits_one_width(*each);
}

ImFont* font(Font which) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(which)]; }
float px(float pixels) { return std::round(pixels * current_scale); }
Rgba unpacked(ImU32 color) { return std::bit_cast<Rgba>(color); }

ImU32 faded(ImU32 color, float opacity) {
  Rgba parts = unpacked(color);
  parts.a = static_cast<uint8_t>(parts.a * opacity);
  return packed(parts);
}

}  // namespace depthscope::viewer::ui
