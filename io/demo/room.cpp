#include "io/demo/room.h"

namespace depthscope::demo {
namespace {

// The shadow's edge widens with the distance from what casts it.
float sun_past(const Solid& solid, Vec3 point) {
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
float sky_past(float distance, float facing, float reach) {
  const float near = saturate(1 - distance / reach);
  return 1 - 0.75F * near * near * saturate(0.55F + 0.6F * facing);
}

Vec3 lamplight(Vec3 point, Vec3 normal) {
  const Vec3 offset = lamp_bulb - point;
  const float distance = length(offset);
  const float past_shade = 0.35F + 0.65F * smooth_step(0.45F, 0.7F, std::abs(offset.y) / distance);
  const float strength = past_shade * saturate(0.25F + dot(normal, offset) / distance) /
                         (0.25F + 2.2F * distance * distance);
  return Vec3{2.2F, 1.15F, 0.35F} * strength;
}

Vec3 finished(const Prop& prop, Vec3 lit, Vec3 point, Vec3 normal, Vec3 view, float sunlit) {
  if (prop.finish == Finish::glowing)
    return prop.albedo * (0.62F - 0.5F * dot(normal, view) - 0.8F * prop.local(point).y);
  if (prop.finish != Finish::glossy) return lit;
  return lit + Vec3{1, 1, 1} * (0.55F * sunlit *
                                std::pow(saturate(dot(normal, unit(toward_sun - view))), 70.0F));
}

}  // namespace

Room::Room() {
  for (const Prop& prop : furnish())
    solids_.push_back({prop, length(prop.corners()[0] - prop.centre)});
}

Exposure Room::exposure(const Spot& spot) const {
  const auto& [surface, point, normal, view, blur] = spot;
  constexpr float nudge = 0.004F;
  Exposure light;
  for (size_t i = 0; i < walls.size(); ++i)
    if (i != surface)
      light.open *= sky_past(walls[i].distance(point) + 0.1F, -dot(walls[i].normal, normal), 0.55F);
  for (size_t i = 0; i < solids_.size(); ++i) {
    const Solid& solid = solids_[i];
    if (walls.size() + i == surface) continue;
    if (light.sunlit > 0 && solid.finish != Finish::glowing) light.sunlit *= sun_past(solid, point);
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

Rgb Room::color(const Spot& spot, Exposure light) const {
  const auto& [surface, point, normal, view, blur] = spot;
  const Prop* solid = prop(surface);
  const Vec3 albedo = solid != nullptr ? prop_albedo(*solid, point, blur)
                      : surface == floor_surface
                          ? floor_albedo(point, blur)
                          : wall_albedo(point, surface == back_wall_surface, blur);
  const Vec3 lit = tinted(
      albedo, daylight(normal, light.sunlit, light.open) + lamplight(point, normal) * light.open);
  return to_rgb(solid != nullptr ? finished(*solid, lit, point, normal, view, light.sunlit) : lit);
}

}  // namespace depthscope::demo
