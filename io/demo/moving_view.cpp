#include <algorithm>
#include <numeric>

#include "io/demo/hits.h"
#include "io/demo/views.h"

namespace depthscope::demo {
namespace {

// Positions in a key view count in 16ths of a pixel.
constexpr int subpixels = 16, unseen = -1;

// Blends those of the four pixels around a position that show this surface.
bool borrow_color(const uint32_t* key, size_t width, int u, int v, uint32_t surface, Rgb& color) {
  const uint32_t* corner = key + (v >> 4) * width + (u >> 4);
  std::array pixels{corner[0], corner[1], corner[width], corner[width + 1]};
  const auto is_own = [&](uint32_t pixel) { return pixel >> 24 == surface; };
  if (!is_own(pixels[0] | pixels[1] | pixels[2] | pixels[3]) ||
      !is_own(pixels[0] & pixels[1] & pixels[2] & pixels[3])) {
    uint32_t own = pixels[0];
    for (const uint32_t pixel : pixels) own = is_own(pixel) ? pixel : own;
    if (!is_own(own)) return false;
    for (uint32_t& pixel : pixels) pixel = is_own(pixel) ? pixel : own;
  }
  // With 16 bits for each channel, one multiplication weighs all three.
  const auto spread = [&](int i) {
    return (pixels[i] & 0xFF00FF) | uint64_t{pixels[i] & 0xFF00} << 24;
  };
  const auto blend = [](uint64_t a, uint64_t b, int at) {
    return a * subpixels + (b - a) * (at & 15);
  };
  const uint64_t sum =
      blend(blend(spread(0), spread(1), u), blend(spread(2), spread(3), u), v) + 0x8000800080;
  color = {static_cast<uint8_t>(sum >> 8), static_cast<uint8_t>(sum >> 40),
           static_cast<uint8_t>(sum >> 24)};
  return true;
}

// A row of vectors, laid out so that loops over it vectorise.
struct Directions {
  explicit Directions(size_t count) : x(count), y(count), z(count) {}
  [[nodiscard]] Vec3 operator[](int i) const { return {x[i], y[i], z[i]}; }
  void set(int i, Vec3 value) {
    x[i] = value.x;
    y[i] = value.y;
    z[i] = value.z;
  }
  std::vector<float> x, y, z;
};

// Renders row by row. The loops without branches vectorise.
class RowRenderer {
 public:
  RowRenderer(const Room& room, std::span<const KeyView> keys, const Lens& lens, Picture& picture)
      : room_(room),
        keys_(keys),
        lens_(lens),
        picture_(picture),
        width_(picture.size.width),
        step_(lens.right * (1 / lens.camera.fx)),
        surfaces_(picture.size.area()),
        entries_(width_),
        normals_(width_),
        u_(width_),
        v_(width_),
        uncolored_(width_) {
    for (const Solid& solid : room.solids()) areas_.push_back(lens.bounds(solid.corners(), 0));
  }

  void render() {
    for (int y = 0; y < picture_.size.height; ++y) {
      start_ = static_cast<size_t>(y) * width_;
      first_ray_ = lens_.ray(0, y);
      trace_walls();
      for (size_t i = 0; i < areas_.size(); ++i)
        if (y >= areas_[i].top && y < areas_[i].bottom) trace_prop(i);
      describe_surfaces();
      paint();
    }
    soften_edges(picture_, surfaces_, {0, 0, width_, picture_.size.height});
  }

 private:
  void trace_walls() {
    float* __restrict depths = &picture_.depth[start_];
    uint8_t* __restrict surfaces = &surfaces_[start_];
    // On a plane, 1 / depth is linear along the row.
    std::array<float, walls.size()> first{}, step{};
    for (size_t i = 0; i < walls.size(); ++i) {
      first[i] = -dot(walls[i].normal, first_ray_) / walls[i].distance(lens_.eye);
      step[i] = -dot(walls[i].normal, step_) / walls[i].distance(lens_.eye);
    }
    for (int x = 0, width = width_; x < width; ++x) {
      float nearness = 0;
      int surface = 0;
      for (size_t i = 0; i < walls.size(); ++i) {
        surface = first[i] + step[i] * x > nearness ? static_cast<int>(i) : surface;
        nearness = greater(first[i] + step[i] * x, nearness);
      }
      depths[x] = 1 / nearness;
      surfaces[x] = surface;
    }
  }

  // Most rays miss the bounding box or are hidden, which the first loop finds.
  void trace_prop(size_t number) {
    const Prop& prop = room_.solids()[number];
    const int left = areas_[number].left, right = areas_[number].right;
    const Vec3 origin = prop.local(lens_.eye), half = prop.bounding_half();
    const Vec3 first = prop.turn.rotate(first_ray_), step = prop.turn.rotate(step_);
    float* __restrict depths = &picture_.depth[start_];
    float* __restrict entries = entries_.data();
    for (int x = left; x < right; ++x) {
      const auto [enter, leave] = passage_through(half, {origin, first + step * x});
      entries[x] = greater(enter, 0.0F) < leave ? enter : INFINITY;
    }
    for (int x = left; x < right; ++x) {
      if (entries[x] >= depths[x]) continue;
      const Vec3 direction = first + step * x;
      const Hit hit = first_hit(prop, {origin + direction * entries[x], direction});
      if (entries[x] + hit.depth >= depths[x]) continue;
      depths[x] = entries[x] + hit.depth;
      surfaces_[start_ + x] = walls.size() + number;
      normals_.set(x, prop.turn.row_x * hit.outward.x + prop.turn.row_y * hit.outward.y +
                          prop.turn.row_z * hit.outward.z);
    }
  }

  void describe_surfaces() {
    const uint8_t* __restrict surfaces = &surfaces_[start_];
    for (int x = 0, end = 0; x < width_; x = end) {
      while (end < width_ && surfaces[end] == surfaces[x]) ++end;
      std::fill_n(&picture_.labels[start_ + x], end - x, room_.label(surfaces[x]));
      if (surfaces[x] >= walls.size()) continue;
      const Vec3 normal = walls[surfaces[x]].normal;
      for (int i = x; i < end; ++i) normals_.set(i, normal);
    }
    uint8_t* __restrict dropout = &picture_.dropout[start_];
    const Vec3 first = first_ray_, step = step_;
    const float *nx = normals_.x.data(), *ny = normals_.y.data(), *nz = normals_.z.data();
    for (int x = 0, width = width_; x < width; ++x) {
      const Vec3 ray = first + step * x, normal{nx[x], ny[x], nz[x]};
      dropout[x] = dropout_at(normal, ray * (1 / std::sqrt(dot(ray, ray) * dot(normal, normal))));
    }
    if (!picture_.normals.empty())
      for (int x = 0; x < width_; ++x) picture_.normals[start_ + x] = unit(normals_[x]);
  }

  // Every surface is convex, so where a key view shows it, it shows the side that faces it.
  void find_in(const Lens& key, int left, int right) {
    const float* __restrict depths = &picture_.depth[start_];
    int* __restrict us = u_.data();
    int* __restrict vs = v_.data();
    const Lens lens = key;
    const Vec3 origin = lens_.eye - lens.eye, first = first_ray_, step = step_;
    const Camera& camera = lens.camera;
    for (int x = left; x < right; ++x) {
      const Vec3 offset = origin + (first + step * x) * depths[x], seen = lens.to_camera(offset);
      const float scale = camera.fx / greater(seen.z, 1e-3F);
      const float across = seen.x * scale, down = seen.y * scale;
      const float outside = greater(std::abs(across) - camera.cx, std::abs(down) - camera.cy) + 1;
      const bool is_seen = greater(outside, dot(offset, normals_[x])) < 0;
      us[x] = static_cast<int>(is_seen ? (across + camera.cx) * subpixels + 0.5F : unseen);
      vs[x] = static_cast<int>(is_seen ? (down + camera.cy) * subpixels + 0.5F : unseen);
    }
  }

  void paint() {
    const uint8_t* surfaces = &surfaces_[start_];
    Rgb* colors = &picture_.color[start_];
    std::span<int> wanted = uncolored_;
    std::iota(wanted.begin(), wanted.end(), 0);
    for (const KeyView& key : keys_) {
      if (wanted.empty()) return;
      find_in(key.lens, wanted.front(), wanted.back() + 1);
      const int *us = u_.data(), *vs = v_.data();
      const uint32_t* pixels = key.pixels.data();
      const size_t key_width = key.lens.camera.size.width;
      size_t left_over = 0;
      for (const int x : wanted)
        if (us[x] == unseen ||
            !borrow_color(pixels, key_width, us[x], vs[x], surfaces[x], colors[x]))
          wanted[left_over++] = x;
      wanted = wanted.first(left_over);
    }
    for (const int x : wanted) {
      const float depth = picture_.depth[start_ + x];
      const Vec3 ray = first_ray_ + step_ * x;
      const Spot spot{surfaces[x], lens_.eye + ray * depth, unit(normals_[x]), unit(ray),
                      lens_.blur_at(depth)};
      colors[x] = room_.color(spot, room_.exposure(spot));
    }
  }

  const Room& room_;
  std::span<const KeyView> keys_;
  const Lens& lens_;
  Picture& picture_;
  int width_;
  Vec3 step_;                     // from a pixel's ray to the next one's
  std::vector<Rectangle> areas_;  // where each solid may be seen
  std::vector<uint8_t> surfaces_;

  // Of the current row.
  size_t start_ = 0;
  Vec3 first_ray_;
  std::vector<float> entries_;
  Directions normals_;  // of any length
  std::vector<int> u_, v_, uncolored_;
};

}  // namespace

MovingView::MovingView(std::span<const Lens> keys) {
  for (const Lens& lens : keys) keys_.push_back(render_key_view(room_, lens));
}

void MovingView::render(const Lens& lens, bool with_normals, Picture& picture) const {
  picture.resize(lens.camera.size, with_normals);
  RowRenderer(room_, keys_, lens, picture).render();
}

}  // namespace depthscope::demo
