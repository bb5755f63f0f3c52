#include "io/demo/props.h"

namespace depthscope::demo {
namespace {

int cell_of(float value) { return static_cast<int>(value + 4096) - 4096; }
float chance(int x, int y) { return (hash(x * 7919U + y * 104729U) & 0xFFFF) / 65535.0F; }

// Smooth, from 0 to 1, with features one unit across.
float noise(float x, float y) {
  const int column = cell_of(x), row = cell_of(y);
  const float across = smooth_step(0, 1, x - column), down = smooth_step(0, 1, y - row);
  const auto along = [&](int r) {
    return chance(column, r) * (1 - across) + chance(column + 1, r) * across;
  };
  return along(row) * (1 - down) + along(row + 1) * down;
}

// Paints `over` where `signed_distance` is negative.
Vec3 paint(Vec3 under, uint32_t over, float signed_distance, float blur) {
  return mix(under, from_hex(over), saturate(0.5F - signed_distance / blur));
}

float distance_to_line(float value, float spacing) {
  const float turns = value / spacing;
  return std::abs(turns - cell_of(turns + 0.5F)) * spacing;
}

float distance_to(Vec3 point, float x, float y) { return length({point.x - x, point.y - y, 0}); }

Vec3 planks(Vec3 point, float blur) {
  constexpr float width = 0.15F, run = 1.3F;
  const int strip = cell_of(point.x / width);
  const float along = point.z + chance(strip, 0) * run;
  const float shade = chance(strip, cell_of(along / run) + 9);
  const float grain = noise(point.x * 90, along * 3 + shade * 40);
  const Vec3 wood = mix(from_hex(0xA9764A), from_hex(0xCFA070), shade) * (0.86F + 0.24F * grain);
  const float seam = lesser(distance_to_line(point.x, width), distance_to_line(along, run) / 2);
  return wood * (1 - 0.5F * saturate(1 - seam / greater(blur, 0.003F)));
}

Vec3 rug(Vec3 point, float radius, float blur) {
  Vec3 color = from_hex(0x51688C);
  color = paint(color, 0xE9E0CE, std::abs(radius - 0.76F) - 0.018F, blur);
  color = paint(color, 0xC8654B, std::abs(radius - 0.67F) - 0.04F, blur);
  color = paint(color, 0xE9E0CE, std::abs(radius - 0.59F) - 0.008F, blur);
  color =
      paint(color, 0x647CA0, greater(distance_to_line(radius, 0.11F) - 0.02F, radius - 0.5F), blur);
  return color * (0.88F + 0.18F * noise(point.x * 150, point.z * 110) +
                  0.3F * distance_to_line(radius, 0.022F) / 0.022F);
}

Vec3 sunset(Vec3 p, float blur) {
  Vec3 color = mix(from_hex(0xF08A5D), from_hex(0xFBE3B8), saturate(0.3F + p.y * 3));
  color = paint(color, 0xFFF8E6, distance_to(p, 0.11F, 0.05F) - 0.075F, blur);
  color =
      paint(color, 0xB8566A, p.y + 0.11F - 0.8F * distance_to_line(p.x - 0.1F, 0.42F) * 0.9F, blur);
  color = paint(color, 0x6A3D6B, p.y + 0.09F - 0.035F * std::sin(p.x * 11 + 0.5F), blur);
  return paint(color, 0x2E2F55, p.y + 0.16F - 0.025F * std::sin(p.x * 8 + 3), blur);
}

Vec3 shapes(Vec3 p, float blur) {
  Vec3 color = paint(from_hex(0xF3E3C8), 0xC8553D, distance_to(p, -0.02F, 0.08F) - 0.085F, blur);
  color = paint(color, 0x2F4B7C, greater(distance_to(p, 0, -0.04F) - 0.12F, p.y + 0.04F), blur);
  return paint(color, 0xE3B04B, distance_to(p, 0.07F, 0.01F) - 0.045F, blur);
}

Vec3 mounted(const Prop& prop, Vec3 p, Vec3 art, float blur) {
  const float margin = lesser(prop.half.x - std::abs(p.x), prop.half.y - std::abs(p.y));
  return paint(art, 0xF6F2E8, margin - 0.035F, blur);
}

}  // namespace

Vec3 floor_albedo(Vec3 point, float blur_m) {
  const float radius = length({point.x + 0.2F, 0, point.z - 1.62F}), beyond = radius - 0.84F;
  if (beyond < -2 * blur_m) return rug(point, radius, 2 * blur_m);
  const Vec3 wood = planks(point, blur_m) * (0.6F + 0.4F * smooth_step(0, 0.025F, beyond));
  return paint(wood, 0x51688C, beyond, 2 * blur_m);
}

Vec3 wall_albedo(Vec3 point, bool is_back_wall, float blur_m) {
  const float along = is_back_wall ? point.x : point.z;
  Vec3 color = from_hex(is_back_wall ? 0x3F7186 : 0xBDB6AA) *
               (0.97F + 0.06F * noise(along * 30, point.y * 30));
  if (is_back_wall)
    color =
        color * (1 - 0.25F * saturate(1 - distance_to_line(along, 0.3F) / greater(blur_m, 0.008F)));
  return paint(color, 0xF1EADC, point.y - 0.1F, blur_m);
}

Vec3 prop_albedo(const Prop& prop, Vec3 point, float blur_m) {
  const Vec3 p = prop.local(point);
  switch (prop.finish) {
    case Finish::fabric:
      return prop.albedo * (0.92F + 0.14F * noise((p.x + p.z) * 110, (p.y + p.z) * 110));
    case Finish::stripes:
      return paint(prop.albedo, 0x2F4B7C, distance_to_line(p.x, 0.07F) - 0.012F, blur_m);
    case Finish::wood: return prop.albedo * (0.85F + 0.25F * noise(p.z * 60, (p.x + p.y) * 5));
    case Finish::sunset: return mounted(prop, p, sunset(p, blur_m), blur_m);
    case Finish::shapes: return mounted(prop, p, shapes(p, blur_m), blur_m);
    default: return prop.albedo;
  }
}

}  // namespace depthscope::demo
