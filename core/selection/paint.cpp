#include "core/selection/paint.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "core/parallel.h"
#include "core/passes/masks.h"

namespace depthscope::selection {
namespace {

// Steps in depth are in the spans of a cell. The costs are against a distance of one cell.
constexpr float highest_step = 14, step_to_hole = 3;
constexpr float step_cost = 0.02F, tone_cost = 4.7F;

class Painter {
 public:
  Painter(const Cells& cells, std::span<const uint8_t> is_kept, const Call& call)
      : cells_(cells),
        is_kept_(is_kept),
        depth_(call.in[0].as<const float>()),
        color_(call.in[1].as<const Rgba>()),
        within_(call.in[2].as<const uint8_t>()) {}

  void paint_cell(int column, int row, View<uint8_t> mask) {
    int kept = 0;
    count_ = 0;
    for (int y = greater(row - 1, 0); y <= lesser(row + 1, cells_.size.height - 1); ++y) {
      for (int x = greater(column - 1, 0); x <= lesser(column + 1, cells_.size.width - 1); ++x) {
        around_[count_++] = {y * cells_.size.width + x,
                             {(x + 0.5F) * cells_.side - 0.5F, (y + 0.5F) * cells_.side - 0.5F}};
        kept += is_kept_[y * cells_.size.width + x];
      }
    }
    if (kept == 0) return;
    const int left = column * cells_.side, right = lesser(left + cells_.side, mask.width);
    const int top = row * cells_.side, bottom = lesser(top + cells_.side, mask.height);
    const float own = cells_[row * cells_.size.width + column].depth;
    for (int y = top; y < bottom; ++y) {
      for (int x = left; x < right; ++x) {
        const float depth = depth_.at(x, y);
        if (depth > 0 && within_.data != nullptr && !is_inside(within_.at(x, y))) continue;
        const bool is_plain = kept == count_ && std::abs(depth - own) <= 8 * cells_.span_m(own);
        mask.at(x, y) = mask_level(is_plain || takes(x, y));
      }
    }
  }

 private:
  struct Neighbour {
    int cell;
    Vec2 middle;  // in pixels
  };

  [[nodiscard]] bool takes(int x, int y) const {
    const float depth = depth_.at(x, y);
    const Tone tone = cells_.has_color ? Tone::of(color_.at(x, y)) : Tone::of(0, 0, 0);
    const float per_side = 1.0F / cells_.side, per_span = depth > 0 ? 1 / cells_.span_m(depth) : 0;
    float least = FLT_MAX;
    bool is_kept = false;
    for (const auto& [cell, middle] : std::span(around_).first(count_)) {
      const float across = (x - middle.x) * per_side, down = (y - middle.y) * per_side;
      const float other = cells_[cell].depth;
      const float step = depth > 0 && other > 0 ? (depth - other) * per_span
                         : depth == other       ? 0
                                                : step_to_hole;
      // Beyond an edge, or through a gap that is too narrow to have a cell.
      if (is_kept_[cell] != 0 && std::abs(step) > highest_step) continue;
      const float change = distance(tone, cells_[cell].tone);
      const float unlike = across * across + down * down +
                           step_cost * lesser(step * step, highest_step * highest_step) +
                           tone_cost * change;
      if (unlike < least) least = unlike, is_kept = is_kept_[cell] != 0;
    }
    return is_kept;
  }

  const Cells& cells_;
  std::span<const uint8_t> is_kept_;
  View<const float> depth_;
  View<const Rgba> color_;
  View<const uint8_t> within_;
  std::array<Neighbour, 9> around_{};
  int count_ = 0;
};

}  // namespace

void paint_mask(const Cells& cells, std::span<const uint8_t> is_kept, const Call& call,
                View<uint8_t> mask) {
  std::fill_n(mask.data, static_cast<size_t>(mask.stride) * mask.height, 0);
  parallel_for(cells.size.height, [&](int row, int /*worker*/) {
    Painter painter(cells, is_kept, call);
    for (int column = 0; column < cells.size.width; ++column) painter.paint_cell(column, row, mask);
  });
}

}  // namespace depthscope::selection
