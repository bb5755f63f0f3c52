#include "core/selection/seeds.h"

#include <cfloat>
#include <cmath>

#include "core/length.h"

namespace depthscope::selection {
namespace {

constexpr float stride_m = 0.3F;    // that a thing may move between two frames
constexpr float widening_m = 0.1F;  // of the search, for each frame that it is not seen
constexpr float farthest_m = 3;
constexpr float like_tone = 1.8F;

float unlikeness(const Seed& seed, const Cells& cells, int cell) {
  return cells.has_color ? distance(cells[cell].tone, seed.tone) / like_tone : 0;
}

// The share of the cells round it that are of another surface or colour. Staying where that is
// least keeps a seed in the middle of its thing as that moves.
float exposure(const Seed& seed, const Cells& cells, int cell) {
  const float depth = cells[cell].depth;
  int strangers = 0;
  for (const int reach : {1, 2, 4}) {
    for (const auto& [right, down] : {std::pair{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
      const int other = cells.beside(cell, reach * right, reach * down);
      if (other < 0 || std::abs(cells[other].depth - depth) > 3 * reach * cells.span_m(depth) ||
          unlikeness(seed, cells, other) > 1)
        ++strangers;
    }
  }
  return strangers / 12.0F;
}

// The cell that is seen where the click was made, if this is its frame and it is still so.
int clicked_cell(const Seed& seed, const Cells& cells, const Motion& motion) {
  const Click& click = seed.click;
  if (click.is_pixel ? motion.frame < click.frame || seed.is_found : motion.frame != click.frame)
    return -1;
  const Vec3 point = cells.camera.to_rig.inverse().apply(click.place);
  if (!click.is_pixel && !(point.z > 0)) return -1;
  const Vec2 pixel =
      click.is_pixel ? Vec2{click.place.x, click.place.y} : cells.camera.project(point);
  const Size size = cells.camera.size;
  if (!(pixel.x > -0.5F && pixel.y > -0.5F && pixel.x < size.width - 0.5F &&
        pixel.y < size.height - 0.5F))
    return -1;
  const int under = static_cast<int>(std::lround(pixel.y)) / cells.side * cells.size.width +
                    static_cast<int>(std::lround(pixel.x)) / cells.side;
  for (const auto& [right, down] : {std::pair{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
    const int cell = cells.beside(under, right, down);
    if (cell < 0 || cells[cell].depth == 0) continue;
    if (click.is_pixel || std::abs(cells[cell].depth - point.z) < 8 * cells.span_m(point.z))
      return cell;
  }
  return -1;
}

int search(const Seed& seed, const Cells& cells, const Backdrop& backdrop,
           std::span<const uint8_t> was_kept) {
  int best = -1;
  float least = FLT_MAX;
  for (int cell = 0; cell < cells.count(); ++cell) {
    if (cells[cell].depth == 0) continue;
    const Vec3 way = cells.point(cell) - seed.place;
    if (dot(way, way) > seed.reach_m * seed.reach_m) continue;
    const float strides = length(way) / stride_m, unlike = unlikeness(seed, cells, cell);
    // A thing may look otherwise from another camera, but then it must be in its place.
    if (unlike > 1.5F && (seed.is_found || strides > 0.5F)) continue;
    // Only what was clicked on the stage, and so has not moved, is sought there.
    if (backdrop.surely_holds(cell) && (strides > 0.15F || (seed.is_found && !seed.is_on_stage)))
      continue;
    float cost = unlike + (strides < 1 ? strides : 1 + (strides - 1) / 8);
    if (!was_kept.empty() && (was_kept[cell] != 0) != seed.keeps) cost += 0.5F;
    // Or noise would walk it across a thing that is still.
    if (cells[cell].is_unchanged && length(way) < cells.span_m(cells[cell].depth) / 2) cost -= 0.5F;
    if (cost >= least) continue;
    cost += exposure(seed, cells, cell);
    if (cost < least) least = cost, best = cell;
  }
  return best;
}

}  // namespace

void follow(Seed& seed, const Cells& cells, const Backdrop& backdrop, const Motion& motion,
            std::span<const uint8_t> was_kept) {
  const Pose& to_rig = cells.camera.to_rig;
  seed.cell = clicked_cell(seed, cells, motion);
  const bool is_anew = seed.cell >= 0 || !seed.is_found;
  if (seed.cell >= 0) {
    seed.tone = cells.tone_around(seed.cell);
    seed.is_guess = false;
  } else if (seed.is_found) {
    if (motion.movement == Movement::moved)
      seed.place = (to_rig.inverse() * motion.to_last.inverse() * to_rig).apply(seed.place);
    seed.cell = search(seed, cells, backdrop, was_kept);
  } else if (!seed.click.is_pixel) {
    seed.place = to_rig.inverse().apply(seed.click.place);
    seed.tone = Tone::of(seed.click.color);
    seed.reach_m = farthest_m;
    seed.cell = search(seed, cells, backdrop, {});
    if (seed.cell >= 0) seed.tone = cells.tone_around(seed.cell);
    seed.is_guess = true;
  }
  if (seed.cell < 0) {
    seed.reach_m = lesser(seed.reach_m + widening_m, farthest_m);
    seed.is_guess = seed.is_guess || seed.reach_m > 3 * stride_m;
    return;
  }
  seed.place = cells.point(seed.cell);
  if (length(to_rig.apply(seed.place) - seed.click.place) < stride_m) seed.is_guess = false;
  if (is_anew) seed.is_on_stage = backdrop.surely_holds(seed.cell);
  seed.is_found = true;
  seed.reach_m = stride_m;
}

}  // namespace depthscope::selection
