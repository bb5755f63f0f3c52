#include "render/color_tables.h"

namespace depthscope::render {

const Image& ColorTables::for_depth(const Submission& submission, const Palette& palette,
                                    Range range) {
  // Only this map depends on the readings and the range.
  if (palette.map == ColorMap::equalised)
    return table(submission, {nullptr, palette, range.low, range.high});
  return table(submission, {nullptr, {palette.map}});
}

const Image& ColorTables::for_map(const Submission& submission, Rgba (*map)(float along)) {
  return table(submission, {map});
}

const Image& ColorTables::table(const Submission& submission, const Key& key) {
  return tables_.prepare(submission, key, [&] {
    constexpr int width = 2048;
    std::array<Rgba, width> colors{};
    for (int x = 0; x < width; ++x) {
      const float along = (x + 0.5F) / width;
      colors[x] = key.map ? key.map(along) : depth_color(along, key.palette, {key.low, key.high});
    }
    return FixedImage(device_, {width, 1}, VK_FORMAT_R8G8B8A8_UNORM,
                      std::as_bytes(std::span(colors)));
  });
}

}  // namespace depthscope::render
