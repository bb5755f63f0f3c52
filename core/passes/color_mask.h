#pragma once

#include "core/call.h"
#include "core/passes/masks.h"

namespace depthscope {

// One bit for each cell of HSV space. A row holds every saturation of one hue and value.
struct ColorCells {
  static constexpr int hues = 180, values = 52, saturations = 256;
  static constexpr int word_count = hues * values * saturations / 32;

  const uint32_t* words = nullptr;

  [[nodiscard]] DS_PIXEL static int row_start(int hue, int value) {
    return (hue * values + value) * saturations;
  }
  [[nodiscard]] DS_PIXEL static int cell_of(Rgba color) {
    const float r = color.r, g = color.g, b = color.b;
    const float top = greater(greater(r, g), b), chroma = top - lesser(lesser(r, g), b);
    // Sixths of a turn, times chroma.
    const float turn = top == r   ? (g - b) + (g < b ? 6 * chroma : 0)
                       : top == g ? (b - r) + 2 * chroma
                                  : (r - g) + 4 * chroma;
    const auto hue = static_cast<int>(divided_to_nearest(30 * turn, chroma));
    return row_start(hue == hues ? 0 : hue, static_cast<int>((top + 2.5F) * 0.2F)) +
           static_cast<int>(divided_to_nearest(255 * chroma, top));
  }
  [[nodiscard]] DS_PIXEL uint8_t apply(Rgba color) const {
    const int cell = cell_of(color);
    return mask_level((words[cell >> 5] >> (cell & 31) & 1) != 0);
  }

 private:
  [[nodiscard]] DS_PIXEL static float divided_to_nearest(float a, float b) {
    return a / greater(b, 1.0F) + 0.5F;
  }
};

void compute_color_mask(const auto& loops, const Call& call) {
  loops.map_pixels(ColorCells{call.table<uint32_t>()}, call.in[0].as<const Rgba>());
}

}  // namespace depthscope
