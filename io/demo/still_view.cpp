#include <utility>

#include "core/parallel.h"
#include "io/demo/views.h"

namespace depthscope::demo {
namespace {

class StillView {
 public:
  StillView(const Room& room, const Lens& lens, bool with_normals)
      : room_(room), lens_(lens), surfaces_(lens.camera.size.area()) {
    for (const Solid& solid : room.solids()) areas_.push_back(lens.bounds(solid.corners(), 0));
    const Size size = lens.camera.size;
    picture_.resize(size, with_normals);
    // Light changes slowly over a surface, so a square of pixels shares it.
    const int square = greater(1, static_cast<int>(lens_.camera.fx / 230));
    parallel_for(divide_up(size.height, square), [&](int band, int /*worker*/) {
      const int top = band * square, bottom = lesser(top + square, size.height);
      for (int y = top; y < bottom; ++y) trace_row(y);
      for (int x = 0; x < size.width; x += square)
        shade({x, top, lesser(x + square, size.width), bottom});
    });
  }

  Picture softened() && {
    soften_edges(picture_, surfaces_, {0, 0, picture_.size.width, picture_.size.height});
    return std::move(picture_);
  }
  [[nodiscard]] KeyView as_key() const {
    KeyView key{lens_, std::vector<uint32_t>(surfaces_.size())};
    for (size_t i = 0; i < surfaces_.size(); ++i) {
      const auto [red, green, blue] = picture_.color[i];
      key.pixels[i] = red | green << 8 | blue << 16 | uint32_t{surfaces_[i]} << 24;
    }
    return key;
  }

 private:
  [[nodiscard]] size_t at(int x, int y) const {
    return static_cast<size_t>(y) * picture_.size.width + x;
  }

  void trace_row(int y) {
    for (int x = 0; x < picture_.size.width; ++x) {
      picture_.depth[at(x, y)] = INFINITY;
      for (size_t i = 0; i < walls.size(); ++i)
        if (const float approach = -dot(walls[i].normal, lens_.ray(x, y)); approach > 0)
          keep_nearer(at(x, y), walls[i].distance(lens_.eye) / approach, i);
    }
    for (size_t i = 0; i < areas_.size(); ++i) {
      const Solid& solid = room_.solids()[i];
      if (y < areas_[i].top || y >= areas_[i].bottom) continue;
      for (int x = areas_[i].left; x < areas_[i].right; ++x)
        keep_nearer(at(x, y), march(solid, lens_.ray(x, y), picture_.depth[at(x, y)]),
                    walls.size() + i);
    }
  }

  void keep_nearer(size_t pixel, float depth, size_t surface) {
    if (depth >= picture_.depth[pixel]) return;
    picture_.depth[pixel] = depth;
    surfaces_[pixel] = surface;
  }

  [[nodiscard]] float march(const Solid& solid, Vec3 ray, float farthest) const {
    const float depth_per_metre = 1 / length(ray), middle = length(solid.centre - lens_.eye);
    farthest = lesser(farthest, (middle + solid.radius) * depth_per_metre);
    float depth = (middle - solid.radius) * depth_per_metre;
    for (int step = 0; step < 96 && depth < farthest; ++step) {
      const float distance = solid.distance(lens_.eye + ray * depth);
      depth += distance * depth_per_metre;
      if (distance < 2e-4F) return depth;
    }
    return INFINITY;
  }

  void shade(Rectangle square) {
    std::optional<size_t> lit_surface;
    Exposure light;
    for (int y = square.top; y < square.bottom; ++y) {
      for (int x = square.left; x < square.right; ++x) {
        const size_t pixel = at(x, y), surface = surfaces_[pixel];
        const Prop* prop = room_.prop(surface);
        const float depth = picture_.depth[pixel];
        const Vec3 ray = lens_.ray(x, y), point = lens_.eye + ray * depth;
        const Spot spot{surface, point,
                        prop != nullptr ? prop->normal(point) : walls[surface].normal, unit(ray),
                        lens_.blur_at(depth)};
        if (std::exchange(lit_surface, surface) != surface) light = room_.exposure(spot);
        picture_.color[pixel] = room_.color(spot, light);
        picture_.labels[pixel] = room_.label(surface);
        picture_.dropout[pixel] = dropout_at(spot.normal, spot.view);
        if (!picture_.normals.empty()) picture_.normals[pixel] = spot.normal;
      }
    }
  }

  const Room& room_;
  const Lens& lens_;
  std::vector<Rectangle> areas_;  // where each solid may be seen
  std::vector<uint8_t> surfaces_;
  Picture picture_;
};

}  // namespace

Picture render_room(const Lens& lens, bool with_normals) {
  return StillView(Room(), lens, with_normals).softened();
}

KeyView render_key_view(const Room& room, const Lens& lens) {
  return StillView(room, lens, false).as_key();
}

}  // namespace depthscope::demo
