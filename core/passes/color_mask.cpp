#include "core/passes/color_mask.h"

#include <algorithm>
#include <cmath>

#include "core/step_setup.h"

namespace depthscope {
namespace {

// Saturation cells from `first` up to but not including `end`.
struct Saturations {
  int first = 0, end = 0;
};

Saturations saturations_between(float low, float high) {
  return {static_cast<int>(clamped(std::ceil(low * 255), 0.0F, 256.0F)),
          static_cast<int>(clamped(std::floor(high * 255) + 1, 0.0F, 256.0F))};
}

void mark(std::span<uint32_t> words, int first, int end, bool selected) {
  while (first < end) {
    const int count = std::min(end - first, 32 - first % 32);
    const uint32_t bits = ~0U >> (32 - count) << first % 32;
    words[first / 32] = selected ? words[first / 32] | bits : words[first / 32] & ~bits;
    first += count;
  }
}

// What full saturation takes away from white, for each channel, as a share.
Vec3 fade_of(float hue_degrees) {
  const auto channel = [&](float offset) {
    const float sixth = std::fmod(offset + hue_degrees / 60, 6.0F);
    return clamped(std::min(sixth, 4 - sixth), 0.0F, 1.0F);
  };
  return {channel(5), channel(3), channel(1)};
}

struct Selection {
  Range hue, saturation, value;
  std::vector<float> include, exclude;
  float tolerance;

  [[nodiscard]] bool has_hue(float degrees) const {
    if (hue.low > hue.high) return degrees >= hue.low || degrees <= hue.high;
    return (degrees >= hue.low && degrees <= hue.high) || degrees + 360 <= hue.high;
  }

  // A row of cells is a line in RGB space, so those near a colour are where it meets a ball.
  [[nodiscard]] Saturations near(Vec3 color, Vec3 fade, float top) const {
    const Vec3 from_grey = Vec3{top, top, top} - color, way = fade * top;
    const float a = dot(way, way), b = dot(way, from_grey);
    const float c = dot(from_grey, from_grey) - tolerance * tolerance;
    if (a == 0) return {0, c <= 0 ? ColorCells::saturations : 0};
    if (b * b < a * c) return {};
    const float root = std::sqrt(b * b - a * c);
    return saturations_between((b - root) / a, (b + root) / a);
  }

  void mark_picked(std::span<uint32_t> words, std::span<const float> picks, bool selected) const {
    for (size_t i = 0; i < picks.size(); i += 3) {
      const Vec3 color{picks[i], picks[i + 1], picks[i + 2]};
      for (int h = 0; h < ColorCells::hues; ++h) {
        const Vec3 fade = fade_of(2.0F * h);
        for (int v = 0; v < ColorCells::values; ++v) {
          const Saturations cells = near(color, fade, 5.0F * v);
          const int row = ColorCells::row_start(h, v);
          mark(words, row + cells.first, row + cells.end, selected);
        }
      }
      const int own =
          ColorCells::cell_of({static_cast<uint8_t>(color.x), static_cast<uint8_t>(color.y),
                               static_cast<uint8_t>(color.z), 255});
      mark(words, own, own + 1, selected);
    }
  }

  void operator()(std::span<uint32_t> words) const {
    const Saturations cells = saturations_between(saturation.low, saturation.high);
    for (int h = 0; h < ColorCells::hues; ++h) {
      for (int v = 0; v < ColorCells::values; ++v) {
        const float share = 5.0F * v / 255;
        const int row = ColorCells::row_start(h, v);
        if (has_hue(2.0F * h) && share >= value.low && share <= value.high)
          mark(words, row + cells.first, row + cells.end, true);
      }
    }
    mark_picked(words, include, true);
    mark_picked(words, exclude, false);
  }
};

void prepare_color_mask(StepSetup& step) {
  Hash key;
  key.add_text("color_mask").add(step.real("tolerance")).add(step.flag("ranges"));
  const auto numbers = [&](const char* name) {
    for (const float number : step.reals(name)) key.add(number);
    key.add_text(name);
    return step.reals(name);
  };
  const auto range = [&](const char* name) {
    const std::vector<float> ends = numbers(name);
    return Range{ends[0], ends[1]};
  };
  Selection selection{range("hue"),       range("saturation"), range("value"),
                      numbers("include"), numbers("exclude"),  step.real("tolerance")};
  if (!step.flag("ranges")) selection.value = {1, 0};
  step.add_table<uint32_t>(key, ColorCells::word_count, selection);
}

}  // namespace

Pass declare_color_mask() {
  using namespace parameter;
  return {
      .type = "color_mask",
      .group = group::masks,
      .help = "Selects by colour: ranges of hue, saturation and value, or picked colours",
      .definition =
          R"(A colour is rounded to the nearest cell of a table: hue to 2° (grey has hue 0), saturation to 1/255 and value to 5/255. It gives 255 when that cell is inside all three ranges or near an included colour, unless it is near an excluded one. A cell is *near* a colour that falls in it, and any colour within `tolerance` of its centre, measured as a straight line in RGB.)",
      .signatures = {{Kind::color, Kind::mask}},
      .parameters =
          {
              reals("hue", {90, 150}, {0, 360}, "From and to; wraps when the first is greater")
                  .of({"from", "to"})
                  .in("degrees"),
              reals("saturation", {0.3F, 1}, {0, 1}, "From and to").of({"from", "to"}),
              reals("value", {0.2F, 1}, {0, 1}, "From and to").of({"from", "to"}),
              flag("ranges", true, "Use the three ranges; off selects by picked colours alone"),
              colors("include", "Picked colours to select as well"),
              colors("exclude", "Picked colours never to select"),
              real("tolerance", 30, {0, 442}, "How far from a picked colour still counts")
                  .in("levels")
                  .slides(0, 150),
          },
      .prepare = prepare_color_mask,
  };
}

}  // namespace depthscope
