#pragma once

#include "core/call.h"
#include "core/passes/color_adjust.h"
#include "core/passes/masks.h"
#include "core/passes/neighbours.h"
#include "core/passes/tolerance.h"

namespace depthscope {

// History: [0] the last output; [1] the last colour.
struct SnapMask {
  static constexpr int rings = 3;  // of samples round a pixel

  Vec2 scale, shift;  // from a pixel of the output to its position in `in`
  int step;           // between samples
  float color_limit;
  Tolerance tolerance;
  float steadiness;

  // `in` at the output's size.
  struct Enlarge {
    Vec2 scale, shift;

    [[nodiscard]] DS_PIXEL uint8_t at(int x, int y, const View<const uint8_t>& in) const {
      const float column = clamped(x * scale.x + shift.x, 0.0F, in.width - 1.0F);
      const float row = clamped(y * scale.y + shift.y, 0.0F, in.height - 1.0F);
      const int left = static_cast<int>(column), right = lesser(left + 1, in.width - 1);
      const int top = static_cast<int>(row), bottom = lesser(top + 1, in.height - 1);
      const float upper = between(in.at(left, top), in.at(right, top), column - left);
      const float lower = between(in.at(left, bottom), in.at(right, bottom), column - left);
      return round_to_level(between(upper, lower, row - top));
    }
  };

  [[nodiscard]] View<const uint8_t> enlarged(const auto& loops, const Call& call) const {
    const auto in = call.in[0].as<const uint8_t>();
    const bool fits = call.in[0].size == call.out.size && scale == Vec2{1, 1} && shift == Vec2{};
    return fits ? in : loops.scratch_pixels(Enlarge{scale, shift}, in);
  }

  // Whether the samples along a row are outside (1), inside (2) or some of each (3).
  struct Sides {
    int step;

    [[nodiscard]] DS_PIXEL uint8_t at(int x, int y, const View<const uint8_t>& mask) const {
      int sides = 0;
      for (int k = -rings; k <= rings; ++k)
        sides |= 1 + (mask.at(clamped(x + k * step, 0, mask.width - 1), y) >> 7);
      return static_cast<uint8_t>(sides);
    }
  };

  struct Planes {
    View<const uint8_t> mask, sides;
    View<const Rgba> color;
    View<const float> depth;
  };

  // The share of the samples like this pixel that are inside.
  [[nodiscard]] DS_PIXEL float vote(int x, int y, const Planes& planes) const {
    const Rgba own = planes.color.at(x, y);
    const float depth = planes.depth.data != nullptr ? planes.depth.at(x, y) : 0;
    const float per_level = 1 / color_limit;
    const float per_metre = depth > 0 ? 1 / greater(tolerance.at(depth), FLT_MIN) : 0;
    float inside = 0, total = 0;
    for (int j = -rings; j <= rings; ++j) {
      const int row = clamped(y + j * step, 0, planes.mask.height - 1);
      for (int i = -rings; i <= rings; ++i) {
        const int column = clamped(x + i * step, 0, planes.mask.width - 1);
        const float other = depth > 0 ? planes.depth.at(column, row) : 0;
        const float change = color_distance(own, planes.color.at(column, row)) * per_level;
        const float gap = other > 0 ? lesser(fabsf(other - depth) * per_metre, 2.0F) : 0;
        const float unlike = 1 + change * change + gap * gap,
                    weight = 1 / (unlike * unlike * unlike);
        inside += weight * planes.mask.at(column, row);
        total += weight;
      }
    }
    return inside / (255 * total);
  }

  [[nodiscard]] DS_PIXEL uint8_t at(int x, int y, const Planes& planes) const {
    int sides = 0;
    for (int k = -rings; k <= rings; ++k)
      sides |= planes.sides.at(x, clamped(y + k * step, 0, planes.sides.height - 1));
    if (sides != 3) return mask_level(sides == 2);
    return round_to_level(255 * vote(x, y, planes));
  }

  // From the votes to the matte.
  struct Settle {
    float color_limit, steadiness;

    [[nodiscard]] DS_PIXEL uint8_t at(int x, int y, const View<const uint8_t>& votes,
                                      const View<const Rgba>& colors,
                                      const View<const uint8_t>& last,
                                      const View<const Rgba>& last_colors,
                                      const View<Rgba>& next_colors) const {
      const Rgba color = next_colors.at(x, y) = colors.at(x, y);
      const int own = votes.at(x, y), left = greater(x - 1, 0),
                right = lesser(x + 1, votes.width - 1);
      const auto along = [&](int row) {
        return votes.at(left, row) + 2 * votes.at(x, row) + votes.at(right, row);
      };
      const int sum =
          along(greater(y - 1, 0)) + 2 * along(y) + along(lesser(y + 1, votes.height - 1));
      if (sum == 0 || sum == 16 * 255) return static_cast<uint8_t>(own);

      const float level = clamped(sum * (3.0F / 16) - 255, 0.0F, 255.0F);
      const Rgba was = last_colors.at(x, y);
      // Alpha is 0 before the first frame.
      const float kept =
          was.a == 0 ? 0 : steadiness * greater(1 - color_distance(color, was) / color_limit, 0.0F);
      return round_to_level(between(level, last.at(x, y), kept));
    }
  };
};

void compute_snap_mask(const auto& loops, const Call& call) {
  const auto& pass = call.parameters<SnapMask>();
  const auto color = call.in[1].as<const Rgba>();
  const View<const uint8_t> mask = pass.enlarged(loops, call);
  const auto sides = loops.scratch_pixels(SnapMask::Sides{pass.step}, mask);
  const auto votes = loops.scratch_pixels(
      pass, SnapMask::Planes{mask, sides, color, call.in[2].as<const float>()});
  loops.each_pixel(SnapMask::Settle{pass.color_limit, pass.steadiness}, votes, color,
                   call.before[0].as<const uint8_t>(), call.before[1].as<const Rgba>(),
                   call.after[1].as<Rgba>());
}

}  // namespace depthscope
