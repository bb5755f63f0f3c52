#pragma once

#include <vector>

#include "core/call.h"
#include "core/length.h"

namespace depthscope::selection {

// A colour, on scales in which equal steps look alike in the dark and in the light.
struct Tone {
  float light = 0, red = 0, blue = 0;

  static Tone of(float r, float g, float b) {
    const float root = std::sqrt((r + 2 * g + b) / 4 + 8);
    // Faint tints are told apart finely, as between dark clothes and a dark seat.
    const auto tint = [&](float difference) {
      return difference / (root + std::abs(difference) * 0.2F);
    };
    return {0.54F * root, 0.7F * tint(r - g), 2.05F * tint(b - g)};
  }
  static Tone of(Rgba color) { return of(color.r, color.g, color.b); }
};
inline float distance(Tone a, Tone b) {
  return length({a.light - b.light, a.red - b.red, a.blue - b.blue});
}

// A square of pixels, known by the nearest surface in it.
struct Cell {
  float depth = 0;  // 0 with no reading
  Tone tone;
  float hint = 0;  // from 0 to 1
  bool is_allowed = true;
  bool is_unchanged = false;  // since the last frame
};

// A frame at about 160 by 120, at which a whole picture can be weighed in a few milliseconds.
class Cells {
 public:
  explicit Cells(const Camera& camera);

  // From the inputs of a `select` step. `last` is the frame before, or empty.
  void read(const Call& call, std::span<const Cell> last);

  [[nodiscard]] int count() const { return size.width * size.height; }
  [[nodiscard]] const Cell& operator[](int cell) const { return cells_[cell]; }
  [[nodiscard]] std::span<const Cell> all() const { return cells_; }
  [[nodiscard]] Vec2 ray(int cell) const { return rays_[cell]; }
  // In the camera's frame.
  [[nodiscard]] Vec3 point(int cell) const {
    return Vec3{rays_[cell].x, rays_[cell].y, 1} * cells_[cell].depth;
  }
  // How wide a cell is at that depth.
  [[nodiscard]] float span_m(float depth) const { return depth * span_at_1_m_; }
  // The tangent of the turn of a surface through two neighbours. Both must have readings.
  [[nodiscard]] float slope(int a, int b) const;
  // Whether two neighbours lie on one surface.
  [[nodiscard]] bool touch(int a, int b) const;
  // Averaged with those round it that are alike, against noise.
  [[nodiscard]] Tone tone_around(int cell) const;
  // The cell that far away, or -1 off the picture.
  [[nodiscard]] int beside(int cell, int right, int down) const {
    const int x = cell % size.width + right, y = cell / size.width + down;
    return x >= 0 && y >= 0 && x < size.width && y < size.height ? y * size.width + x : -1;
  }

  template <class Visit>
  void for_neighbours(int cell, const Visit& visit) const {
    const int x = cell % size.width;
    if (x > 0) visit(cell - 1);
    if (x + 1 < size.width) visit(cell + 1);
    if (cell >= size.width) visit(cell - size.width);
    if (cell + size.width < count()) visit(cell + size.width);
  }
  // Leaves in `reached` all that `takes(from, to)` leads to from `start`. It must mark what it
  // takes, and `start` must be marked already.
  template <class Takes>
  void flood(int start, std::vector<int>& reached, const Takes& takes) const {
    reached.assign(1, start);
    for (size_t next = 0; next < reached.size(); ++next) {
      const int from = reached[next];
      for_neighbours(from, [&](int to) {
        if (takes(from, to)) reached.push_back(to);
      });
    }
  }

  const Camera camera;
  const int side;  // in pixels
  const Size size;
  bool has_color = false, has_hint = false;

 private:
  void read_cell(const Call& call, int column, int row);

  float span_at_1_m_;
  std::vector<Vec2> rays_;
  std::vector<Cell> cells_;
};

// Empty, with room for an item for each cell, so that filling it allocates nothing.
template <class T>
std::vector<T> reserved(size_t count) {
  std::vector<T> items;
  items.reserve(count);
  return items;
}

}  // namespace depthscope::selection
