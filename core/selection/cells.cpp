#include "core/selection/cells.h"

#include <cfloat>
#include <cmath>

#include "core/parallel.h"
#include "core/passes/masks.h"

namespace depthscope::selection {
namespace {

constexpr float wanted_cells = 160 * 120;
constexpr float nearest_m = 1e-6F;   // any nearer, and a cell's span could round to 0
constexpr float steepest_slope = 7;  // of one surface
constexpr float still_spans = 4, still_tone = 0.55F;

int side_for(Size pixels) {
  return greater(1, static_cast<int>(std::lround(std::sqrt(pixels.area() / wanted_cells))));
}

}  // namespace

Cells::Cells(const Camera& its_camera)
    : camera(its_camera),
      side(side_for(camera.size)),
      size{divide_up(camera.size.width, side), divide_up(camera.size.height, side)},
      span_at_1_m_(side / lesser(std::abs(camera.fx), std::abs(camera.fy))),
      rays_(count()),
      cells_(count()) {
  const float middle = (side - 1) / 2.0F;
  for (int cell = 0; cell < count(); ++cell) {
    const int column = cell % size.width, row = cell / size.width;
    rays_[cell] = camera.ray({column * side + middle, row * side + middle});
  }
}

void Cells::read(const Call& call, std::span<const Cell> last) {
  has_color = static_cast<bool>(call.in[1]);
  has_hint = static_cast<bool>(call.in[3]);
  parallel_for(size.height, [&](int row, int /*worker*/) {
    for (int column = 0; column < size.width; ++column) read_cell(call, column, row);
    for (int cell = row * size.width; !last.empty() && cell < (row + 1) * size.width; ++cell)
      cells_[cell].is_unchanged = std::abs(last[cell].depth - cells_[cell].depth) <=
                                      still_spans * span_m(cells_[cell].depth) &&
                                  distance(last[cell].tone, cells_[cell].tone) < still_tone;
  });
}

void Cells::read_cell(const Call& call, int column, int row) {
  const auto depth = call.in[0].as<const float>();
  const auto color = call.in[1].as<const Rgba>();
  const auto within = call.in[2].as<const uint8_t>(), hint = call.in[3].as<const uint8_t>();
  const int left = column * side, right = lesser(left + side, depth.width);
  const int top = row * side, bottom = lesser(top + side, depth.height);
  const int step = divide_up(side, 4), at = row * size.width + column;
  const auto for_pixels = [&](const auto& visit) {
    for (int y = top; y < bottom; y += step)
      for (int x = left; x < right; x += step) visit(x, y, depth.at(x, y));
  };
  float nearest = FLT_MAX;
  for_pixels(
      [&](int, int, float metres) { nearest = metres > 0 ? lesser(nearest, metres) : nearest; });
  const bool is_read = nearest < FLT_MAX;
  const float farthest = is_read ? nearest + 8 * span_m(nearest) : 0;
  float depths = 0;
  int pixels = 0, red = 0, green = 0, blue = 0, allowed = 0, hinted = 0;
  for_pixels([&](int x, int y, float metres) {
    if (metres > farthest || (is_read && metres == 0)) return;
    ++pixels;
    depths += metres;
    if (has_color) red += color.at(x, y).r, green += color.at(x, y).g, blue += color.at(x, y).b;
    if (within.data == nullptr || is_inside(within.at(x, y))) ++allowed;
    if (has_hint) hinted += hint.at(x, y);
  });
  const float share = 1.0F / pixels;
  // A lens model may have no ray for a corner.
  const bool is_usable = !std::isnan(rays_[at].x) && nearest >= nearest_m;
  cells_[at] = {is_usable ? depths * share : 0, Tone::of(red * share, green * share, blue * share),
                hinted * share / 255, !is_read || allowed > 0};
}

Tone Cells::tone_around(int cell) const {
  Vec3 sum;
  int alike = 0;
  for (int down = -2; down <= 2; ++down) {
    for (int right = -2; right <= 2; ++right) {
      const int other = beside(cell, right, down);
      if (other < 0 || distance(cells_[other].tone, cells_[cell].tone) > 1.5F) continue;
      sum = sum + Vec3{cells_[other].tone.light, cells_[other].tone.red, cells_[other].tone.blue};
      ++alike;
    }
  }
  return {sum.x / alike, sum.y / alike, sum.z / alike};
}

float Cells::slope(int a, int b) const {
  return std::abs(cells_[a].depth - cells_[b].depth) /
         span_m(lesser(cells_[a].depth, cells_[b].depth));
}

bool Cells::touch(int a, int b) const {
  return cells_[a].depth > 0 && cells_[b].depth > 0 && slope(a, b) < steepest_slope;
}

}  // namespace depthscope::selection
