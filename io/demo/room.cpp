#include <utility>

#include "core/parallel.h"
#include "io/demo/props.h"

namespace depthscope::demo {
namespace {

// A pixel's surface is one of these, or a prop's position plus their number.
struct Wall {
  Vec3 normal;
  float offset;
  [[nodiscard]] float distance(Vec3 point) const { return dot(normal, point) + offset; }
};
constexpr std::array<Wall, 4> walls{{{{0, 1, 0}, 0},
                                     {{0, 0, -1}, back_wall_z},
                                     {{1, 0, 0}, -left_wall_x},
                                     {{-1, 0, 0}, right_wall_x}}};
constexpr uint8_t floor_surface = 0, back_wall_surface = 1;

struct Solid : Prop {
  float radius;  // of a ball around it
  Rectangle pixels;
};

struct Exposure {
  float sunlit = 1, open = 1;
};

class Room {
 public:
  Room(const Lens& lens, bool with_normals) : lens_(lens), surfaces_(lens.camera.size.area()) {
    for (const Prop& prop : furnish())
      solids_.push_back(
          {prop, length(prop.corners()[0] - prop.centre), lens.bounds(prop.corners(), 0)});
    const size_t area = surfaces_.size();
    picture_ = {lens.camera.size,           std::vector<float>(area),
                std::vector<Rgb>(area),     std::vector<Label>(area),
                std::vector<uint8_t>(area), std::vector<Vec3>(with_normals ? area : 0)};
  }

  Picture render() && {
    const Size size = picture_.size;
    // Light changes slowly over a surface, so a square of pixels shares it.
    const int square = greater(1, static_cast<int>(lens_.camera.fx / 230));
    parallel_for(divide_up(size.height, square), [&](int band, int /*worker*/) {
      const int top = band * square, bottom = lesser(top + square, size.height);
      for (int y = top; y < bottom; ++y) trace_row(y);
      for (int x = 0; x < size.width; x += square)
        shade({x, top, lesser(x + square, size.width), bottom});
    });
    soften_edges(picture_, surfaces_, {0, 0, size.width, size.height});
    return std::move(picture_);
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
    for (size_t i = 0; i < solids_.size(); ++i) {
      const Solid& solid = solids_[i];
      if (y < solid.pixels.top || y >= solid.pixels.bottom) continue;
      for (int x = solid.pixels.left; x < solid.pixels.right; ++x)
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

  // The shadow's edge widens with the distance from what casts it.
  static float sun_past(const Solid& solid, Vec3 point) {
    constexpr float spread = 0.09F;
    const Vec3 offset = solid.centre - point;
    const float along = dot(offset, toward_sun), reach = solid.radius + spread * along;
    if (along < -solid.radius || dot(offset, offset) - along * along > reach * reach) return 1;
    float clearance = 1;
    for (float t = greater(0.02F, along - solid.radius);
         t < along + solid.radius && clearance > -1;) {
      const float distance = solid.distance(point + toward_sun * t);
      clearance = lesser(clearance, distance / (spread * t));
      t += greater(distance, 0.012F);
    }
    return smooth_step(-0.3F, 1, clearance);
  }

  // How much sky is left by something this far away, in a direction with this cosine to the normal.
  static float sky_past(float distance, float facing, float reach) {
    const float near = saturate(1 - distance / reach);
    return 1 - 0.75F * near * near * saturate(0.55F + 0.6F * facing);
  }

  [[nodiscard]] Exposure exposure(Vec3 point, Vec3 normal, size_t surface) const {
    constexpr float nudge = 0.004F;
    Exposure light;
    for (size_t i = 0; i < walls.size(); ++i)
      if (i != surface)
        light.open *=
            sky_past(walls[i].distance(point) + 0.1F, -dot(walls[i].normal, normal), 0.55F);
    for (size_t i = 0; i < solids_.size(); ++i) {
      const Solid& solid = solids_[i];
      if (walls.size() + i == surface) continue;
      if (light.sunlit > 0 && solid.finish != Finish::glowing)
        light.sunlit *= sun_past(solid, point);
      const float reach =
          lesser(0.4F, 2.5F * lesser(solid.half.x + solid.half.z,
                                     solid.half.y + lesser(solid.half.x, solid.half.z)));
      const Vec3 offset = solid.centre - point;
      if (dot(offset, offset) > (solid.radius + reach) * (solid.radius + reach)) continue;
      const float distance = solid.distance(point);
      if (distance < reach)
        light.open *=
            sky_past(distance, (distance - solid.distance(point + normal * nudge)) / nudge, reach);
    }
    light.open = 0.25F + 0.75F * light.open;
    return light;
  }

  static Vec3 lamplight(Vec3 point, Vec3 normal) {
    const Vec3 offset = lamp_bulb - point;
    const float distance = length(offset);
    const float past_shade =
        0.35F + 0.65F * smooth_step(0.45F, 0.7F, std::abs(offset.y) / distance);
    const float strength = past_shade * saturate(0.25F + dot(normal, offset) / distance) /
                           (0.25F + 2.2F * distance * distance);
    return Vec3{2.2F, 1.15F, 0.35F} * strength;
  }

  static Vec3 finished(const Prop& prop, Vec3 lit, Vec3 point, Vec3 normal, Vec3 view,
                       float sunlit) {
    if (prop.finish == Finish::glowing)
      return prop.albedo * (0.62F - 0.5F * dot(normal, view) - 0.8F * prop.local(point).y);
    if (prop.finish != Finish::glossy) return lit;
    return lit + Vec3{1, 1, 1} * (0.55F * sunlit *
                                  std::pow(saturate(dot(normal, unit(toward_sun - view))), 70.0F));
  }

  void shade(Rectangle square) {
    std::optional<size_t> lit_surface;
    Exposure light;
    for (int y = square.top; y < square.bottom; ++y) {
      for (int x = square.left; x < square.right; ++x) {
        const size_t pixel = at(x, y), surface = surfaces_[pixel];
        const Prop* prop = surface < walls.size() ? nullptr : &solids_[surface - walls.size()];
        const float depth = picture_.depth[pixel], blur = 1.2F * depth / lens_.camera.fx;
        const Vec3 ray = lens_.ray(x, y), view = unit(ray), point = lens_.eye + ray * depth;
        const Vec3 normal = prop != nullptr ? prop->normal(point) : walls[surface].normal;
        if (std::exchange(lit_surface, surface) != surface)
          light = exposure(point, normal, surface);

        const Vec3 albedo = prop != nullptr ? prop_albedo(*prop, point, blur)
                            : surface == floor_surface
                                ? floor_albedo(point, blur)
                                : wall_albedo(point, surface == back_wall_surface, blur);
        const Vec3 lit = tinted(albedo, daylight(normal, light.sunlit, light.open) +
                                            lamplight(point, normal) * light.open);
        picture_.color[pixel] =
            to_rgb(prop != nullptr ? finished(*prop, lit, point, normal, view, light.sunlit) : lit);
        picture_.labels[pixel] = prop != nullptr            ? prop->label
                                 : surface == floor_surface ? Label::floor
                                                            : Label::wall;
        picture_.dropout[pixel] = dropout_at(normal, view);
        if (!picture_.normals.empty()) picture_.normals[pixel] = normal;
      }
    }
  }

  const Lens& lens_;
  std::vector<Solid> solids_;
  std::vector<uint8_t> surfaces_;
  Picture picture_;
};

}  // namespace

Picture render_room(const Lens& lens, bool with_normals) {
  return Room(lens, with_normals).render();
}

}  // namespace depthscope::demo
