#include "io/demo/dance.h"

namespace depthscope::demo {
namespace {

Vec3 nearest_on_axis(const Limb& limb, Vec3 point) {
  const Vec3 axis = limb.end - limb.start;
  return limb.start + axis * saturate(dot(point - limb.start, axis) / (dot(axis, axis) + 1e-12F));
}

// A ray first meets a limb on the ball around some point of its axis: where the ray enters the
// endless cylinder, clamped to the ends. There are no branches, so rows vectorise.
void trace_limb(const Lens& lens, const Limb& limb, uint8_t id, Rectangle area, Picture& picture,
                std::vector<uint8_t>& limb_ids) {
  const Vec3 start = limb.start - lens.eye, span = limb.end - limb.start;
  const float reach = length(span), radius_squared = limb.radius * limb.radius;
  const Vec3 axis = reach > 0 ? span * (1 / reach) : Vec3{0, 1, 0};
  const float start_along = dot(start, axis);
  const Vec3 start_across = start - axis * start_along, step = lens.ray(1, 0) - lens.ray(0, 0);
  const float outside = dot(start_across, start_across) - radius_squared;
  for (int y = area.top; y < area.bottom; ++y) {
    const size_t row = static_cast<size_t>(y) * picture.size.width + area.left;
    float* __restrict depths = picture.depth.data() + row;
    uint8_t* __restrict ids = limb_ids.data() + row;
    const Vec3 first = lens.ray(area.left, y);
    const int count = area.right - area.left;
    for (int x = 0; x < count; ++x) {
      const Vec3 ray = first + step * x;
      const float ray_squared = dot(ray, ray), along = dot(ray, axis);
      const float a = ray_squared - along * along + 1e-9F, b = dot(ray, start_across);
      const float entry = (b - std::sqrt(greater(b * b - a * outside, 0.0F))) / a;
      const Vec3 ball = start + axis * clamped(entry * along - start_along, 0.0F, reach);
      const float toward = dot(ray, ball);
      const float inside = toward * toward - ray_squared * (dot(ball, ball) - radius_squared);
      const float depth = (toward - std::sqrt(greater(inside, 0.0F))) / ray_squared;
      const float hit = inside > 0 ? depth : INFINITY;
      ids[x] = hit < depths[x] ? id : ids[x];
      depths[x] = lesser(hit, depths[x]);
    }
  }
}

// The figure's shadow on a patch of floor: 1 in full light.
class FloorShadow {
 public:
  explicit FloorShadow(const Figure& figure)
      : corner_{figure.chest.origin.x - 1.35F, 0, figure.chest.origin.z - 0.35F} {
    light_.fill(1);
    for (const Limb& limb : figure.limbs) {
      const float height = lesser(limb.start.y, limb.end.y);
      if (limb.radius < 0.02F) continue;
      darken({cast(limb.start), cast(limb.end), limb.radius * 1.1F}, 0.02F + 0.05F * height, 0.7F);
      if (height < 0.12F)
        darken({below(limb.start), below(limb.end), limb.radius * 1.2F}, 0.05F, 0.3F + 5 * height);
    }
  }

  void draw(const Lens& lens, Picture& picture) const {
    const Rectangle area =
        lens.bounds(std::array{low_, high_, Vec3{low_.x, 0, high_.z}, Vec3{high_.x, 0, low_.z}}, 0);
    for (int y = area.top; y < area.bottom; ++y) {
      for (int x = area.left; x < area.right; ++x) {
        const size_t pixel = static_cast<size_t>(y) * picture.size.width + x;
        if (picture.labels[pixel] != Label::floor) continue;
        const int light =
            static_cast<int>(256.5F * light_at(lens.eye + lens.ray(x, y) * picture.depth[pixel]));
        if (light >= 256) continue;
        for (uint8_t& level : picture.color[pixel]) level = level * light >> 8;
      }
    }
  }

 private:
  static constexpr int cells = 112;
  static constexpr float cells_a_metre = 60;

  static Vec3 cast(Vec3 point) { return point - toward_sun * (point.y / toward_sun.y); }
  static Vec3 below(Vec3 point) { return {point.x, 0, point.z}; }

  void darken(const Limb& outline, float softness, float darkest) {
    const float reach = outline.radius + softness;
    const auto [a, b] = std::pair(outline.start, outline.end);
    const Vec3 low{lesser(a.x, b.x) - reach, 0, lesser(a.z, b.z) - reach};
    const Vec3 high{greater(a.x, b.x) + reach, 0, greater(a.z, b.z) + reach};
    low_ = {lesser(low_.x, low.x), 0, lesser(low_.z, low.z)};
    high_ = {greater(high_.x, high.x), 0, greater(high_.z, high.z)};
    const auto cell = [](float offset) {
      return clamped(static_cast<int>(offset * cells_a_metre), 0, cells - 1);
    };
    for (int row = cell(low.z - corner_.z); row <= cell(high.z - corner_.z); ++row) {
      for (int column = cell(low.x - corner_.x); column <= cell(high.x - corner_.x); ++column) {
        const Vec3 point = corner_ + Vec3{column / cells_a_metre, 0, row / cells_a_metre};
        const float clear = smooth_step(
            -softness, softness, length(point - nearest_on_axis(outline, point)) - outline.radius);
        float& light = light_[row * cells + column];
        light = lesser(light, darkest + (1 - darkest) * clear);
      }
    }
  }

  [[nodiscard]] float light_at(Vec3 point) const {
    const float u = (point.x - corner_.x) * cells_a_metre,
                v = (point.z - corner_.z) * cells_a_metre;
    if (!(u > 0 && v > 0 && u < cells - 1 && v < cells - 1)) return 1;
    const int column = static_cast<int>(u), row = static_cast<int>(v);
    const float* at = &light_[row * cells + column];
    const float near = at[0] + (at[1] - at[0]) * (u - column);
    const float far = at[cells] + (at[cells + 1] - at[cells]) * (u - column);
    return near + (far - near) * (v - row);
  }

  Vec3 corner_, low_{INFINITY, 0, INFINITY}, high_{-INFINITY, 0, -INFINITY};
  std::array<float, size_t{cells} * cells> light_;
};

constexpr Vec3 shell = from_hex(0xF4F2EE), accent = from_hex(0xF26A2E), joint = from_hex(0x444A58),
               visor = from_hex(0x161C2C), glow = from_hex(0x6FE6FF);

// 1 within a level line of this half length, thickened by `radius`.
float within_slot(float x, float y, float half_length, float radius) {
  return saturate(0.5F +
                  (radius - length({greater(std::abs(x) - half_length, 0.0F), y, 0})) / 0.004F);
}

Vec3 face_color(const Figure& figure, Vec3 point, Vec3 light) {
  const Vec3 p = figure.head.local(point);
  if (p.z < 0) return tinted(shell, light);
  const float eyes =
      within_slot((p.y - 0.014F) / figure.eye_height, std::abs(p.x) - 0.054F, 0.009F, 0.019F);
  const float smile = within_slot(p.x, p.y + 0.046F - 14 * p.x * p.x, 0.024F, 0.004F);
  return mix(tinted(mix(shell, visor, within_slot(p.x, p.y, 0.048F, 0.078F)), light), glow,
             greater(eyes, smile));
}

Vec3 chest_color(const Figure& figure, Vec3 point, Vec3 light) {
  const Vec3 p = figure.chest.local(point);
  const Vec3 belted = mix(shell, accent, within_slot(0, p.y + 0.085F, 0, 0.012F));
  const Vec3 panel = mix(belted, joint, within_slot(p.x, p.y - 0.025F, 0, 0.042F));
  return mix(tinted(panel, light), glow, within_slot(p.x, p.y - 0.025F, 0, 0.027F));
}

Vec3 shade(const Figure& figure, Skin skin, Vec3 point, Vec3 normal, Vec3 view) {
  const Vec3 light = daylight(normal, 0.85F, 1.0F + 0.15F * normal.y);
  const Vec3 color = skin == Skin::face    ? face_color(figure, point, light)
                     : skin == Skin::chest ? chest_color(figure, point, light)
                                           : tinted(skin == Skin::shell    ? shell
                                                    : skin == Skin::accent ? accent
                                                                           : joint,
                                                    light);
  const float facing = -dot(normal, view), rim = (1 - facing) * (1 - facing) * (1 - facing);
  float gleam = saturate(dot(view + normal * (2 * facing), toward_sun));
  for (int doubling = 0; doubling < 5; ++doubling) gleam = gleam > 0.01F ? gleam * gleam : 0;
  return color + Vec3{0.5F, 0.5F, 0.45F} * gleam + Vec3{0.1F, 0.14F, 0.2F} * rim;
}

}  // namespace

void draw_figure(const Lens& lens, int frame, Picture& picture) {
  const Figure figure = pose_figure(frame);
  FloorShadow(figure).draw(lens, picture);

  std::vector<uint8_t> limb_ids(picture.size.area());
  Rectangle all{picture.size.width, picture.size.height, 0, 0};
  uint8_t id = 0;
  for (const Limb& limb : figure.limbs) {
    const Rectangle area = lens.bounds(std::array{limb.start, limb.end}, limb.radius);
    trace_limb(lens, limb, ++id, area, picture, limb_ids);
    all = {lesser(all.left, area.left), lesser(all.top, area.top), greater(all.right, area.right),
           greater(all.bottom, area.bottom)};
  }
  for (int y = all.top; y < all.bottom; ++y) {
    for (int x = all.left; x < all.right; ++x) {
      const size_t pixel = static_cast<size_t>(y) * picture.size.width + x;
      if (limb_ids[pixel] == 0) continue;
      const Limb& limb = figure.limbs[limb_ids[pixel] - 1];
      const Vec3 ray = lens.ray(x, y), view = unit(ray),
                 point = lens.eye + ray * picture.depth[pixel];
      const Vec3 normal = (point - nearest_on_axis(limb, point)) * (1 / limb.radius);
      picture.color[pixel] = to_rgb(shade(figure, limb.skin, point, normal, view));
      picture.labels[pixel] = Label::subject;
      picture.dropout[pixel] = dropout_at(normal, view);
      if (!picture.normals.empty()) picture.normals[pixel] = unit(normal);
    }
  }
  soften_edges(picture, limb_ids, all);
}

}  // namespace depthscope::demo
