#include "io/demo/props.h"

namespace depthscope::demo {
namespace {

using Props = std::vector<Prop>;

constexpr uint32_t oak = 0xB98A5A, walnut = 0x6B4630, brass = 0xC9A04E, ivory = 0xF1EADC;

// Turns about the upright by `yaw`, then leans the top away by `lean`.
Pose turned(float yaw, float lean) {
  const float c = std::cos(yaw), s = std::sin(yaw), cl = std::cos(lean), sl = std::sin(lean);
  return Pose{{1, 0, 0}, {0, cl, sl}, {0, -sl, cl}} * Pose{{c, 0, -s}, {0, 1, 0}, {s, 0, c}};
}

Prop& add(Props& props, Form form, Vec3 centre, Vec3 half, float rounding, uint32_t color,
          Finish finish = Finish::matt) {
  return props.emplace_back(Prop{form, centre, half, rounding, from_hex(color), finish});
}

void add_sofa(Props& props) {
  constexpr float x = -0.72F, z = 3.02F;
  constexpr uint32_t cloth = 0xD9A03A;
  const auto pad = [&](Vec3 at, Vec3 half, float rounding, uint32_t color) -> Prop& {
    return add(props, Form::box, {x + at.x, at.y, z + at.z}, half, rounding, color, Finish::fabric);
  };
  pad({0, 0.22F, 0}, {0.8F, 0.08F, 0.38F}, 0.03F, cloth);
  pad({0, 0.48F, 0.33F}, {0.8F, 0.3F, 0.08F}, 0.06F, cloth);
  for (const float side : {-1.0F, 1.0F}) {
    pad({side * 0.8F, 0.37F, 0}, {0.085F, 0.23F, 0.41F}, 0.07F, cloth);
    pad({side * 0.358F, 0.37F, -0.05F}, {0.355F, 0.075F, 0.36F}, 0.06F, cloth);
    pad({side * 0.358F, 0.65F, 0.2F}, {0.35F, 0.22F, 0.085F}, 0.08F, cloth).turn = turned(0, 0.2F);
    for (const float end : {-0.32F, 0.32F})
      add(props, Form::cone, {x + side * 0.76F, 0.075F, z + end}, {0.016F, 0.075F, 0.028F}, 0,
          walnut);
  }
  Prop& striped = pad({-0.5F, 0.61F, 0}, {0.18F, 0.18F, 0.06F}, 0.058F, ivory);
  striped.turn = turned(-0.45F, 0.35F);
  striped.finish = Finish::stripes;
  pad({-0.2F, 0.58F, 0.02F}, {0.15F, 0.15F, 0.055F}, 0.053F, 0xC8553D).turn = turned(0.15F, 0.4F);
}

void add_lamp(Props& props) {
  const auto [x, y, z] = lamp_bulb;
  add(props, Form::cone, {x, 0.015F, z}, {0.15F, 0.015F, 0.14F}, 0, brass, Finish::glossy);
  add(props, Form::cone, {x, y / 2, z}, {0.014F, y / 2, 0.014F}, 0, brass, Finish::glossy);
  add(props, Form::cone, lamp_bulb, {0.22F, 0.15F, 0.14F}, 0, 0xFFE9C0, Finish::glowing);
}

void add_pictures(Props& props) {
  const auto hang = [&](float x, float y, float half_width, float half_height, Finish art) {
    add(props, Form::box, {x, y, back_wall_z - 0.015F}, {half_width, half_height, 0.015F}, 0.004F,
        oak);
    add(props, Form::box, {x, y, back_wall_z - 0.02F},
        {half_width - 0.022F, half_height - 0.022F, 0.012F}, 0, ivory, art);
  };
  hang(-1.05F, 1.38F, 0.42F, 0.29F, Finish::sunset);
  hang(0.42F, 1.42F, 0.21F, 0.27F, Finish::shapes);
}

void add_books(Props& props, float x, float shelf_y, float z, int count) {
  constexpr uint32_t covers[] = {0xC8553D, 0xF1EADC, 0x2F4B7C, 0xE3B04B,
                                 0x7A3B52, 0x88A8C0, 0x33363F};
  for (int i = 0; i < count; ++i) {
    const uint32_t dice = hash(props.size());
    const float half_width = 0.016F + 0.004F * (dice % 4),
                half_height = 0.1F + 0.009F * (dice / 4 % 5);
    add(props, Form::box, {x + half_width, shelf_y + half_height, z},
        {half_width, half_height, 0.09F}, 0.004F, covers[props.size() * 3 % std::size(covers)]);
    x += 2 * half_width + 0.003F;
  }
}

void add_bookcase(Props& props) {
  constexpr float x = 1.33F, z = 3.32F, half_width = 0.42F, gap = 0.37F, lowest = 0.1F;
  const auto shelf = [](int number) { return lowest + gap * number + 0.014F; };
  for (const float side : {-half_width, half_width})
    add(props, Form::box, {x + side, 0.8F, z}, {0.016F, 0.8F, 0.16F}, 0.004F, oak, Finish::wood);
  for (int i = 0; i < 5; ++i)
    add(props, Form::box, {x, lowest + gap * i, z}, {half_width, 0.014F, 0.155F}, 0.003F, oak,
        Finish::wood);
  add(props, Form::box, {x - 0.18F, shelf(0) + 0.11F, z}, {0.17F, 0.11F, 0.13F}, 0.015F, ivory,
      Finish::fabric);
  add_books(props, x + 0.08F, shelf(0), z - 0.04F, 6);
  add_books(props, x - 0.39F, shelf(1), z - 0.04F, 9);
  add(props, Form::ellipsoid, {x + 0.24F, shelf(1) + 0.085F, z - 0.04F}, {0.09F, 0.09F, 0.09F}, 0,
      brass, Finish::glossy);
  add(props, Form::ellipsoid, {x - 0.22F, shelf(2) + 0.09F, z - 0.04F}, {0.08F, 0.1F, 0.08F}, 0,
      ivory, Finish::glossy);
  add(props, Form::cone, {x - 0.22F, shelf(2) + 0.21F, z - 0.04F}, {0.024F, 0.04F, 0.036F}, 0,
      ivory, Finish::glossy);
  add_books(props, x, shelf(2), z - 0.04F, 8);
  add_books(props, x - 0.39F, shelf(3), z - 0.04F, 7);
  add(props, Form::cone, {x + 0.2F, shelf(3) + 0.09F, z - 0.04F}, {0.08F, 0.09F, 0.035F}, 0,
      0xC8553D, Finish::glossy);
}

void add_plant(Props& props) {
  constexpr Vec3 root{-1.66F, 0.32F, 2.2F};
  add(props, Form::cone, {root.x, 0.17F, root.z}, {0.125F, 0.17F, 0.17F}, 0, 0xC4704B);
  add(props, Form::cone, {root.x, 0.34F, root.z}, {0.15F, 0.003F, 0.15F}, 0, 0x3A2A20);
  for (int i = 0; i < 14; ++i) {
    const float half_length = 0.43F - 0.015F * i;
    const Pose turn = turned(2.4F * i, 0.06F + 0.045F * i);
    Prop& leaf =
        add(props, Form::ellipsoid, root + turn.row_y * (half_length * 0.95F),
            {0.052F, half_length, 0.016F}, 0, i % 2 == 0 ? 0x2E7A5C : 0x439873, Finish::glossy);
    leaf.turn = turn;
    leaf.label = Label::plant;
  }
}

}  // namespace

float Prop::distance(Vec3 point) const {
  const Vec3 p = local(point);
  if (form == Form::ellipsoid) {
    const Vec3 inverse{1 / half.x, 1 / half.y, 1 / half.z}, scaled = tinted(p, inverse);
    const float radius = length(scaled);
    return radius * (radius - 1) / greater(length(tinted(scaled, inverse)), 1e-6F);
  }
  Vec3 beyond{std::abs(p.x) - half.x + rounding, std::abs(p.y) - half.y + rounding,
              std::abs(p.z) - half.z + rounding};
  if (form == Form::cone) {
    const float radius = half.x + (half.z - half.x) * saturate(0.5F + 0.5F * p.y / half.y);
    beyond.x = (std::sqrt(p.x * p.x + p.z * p.z) - radius) * 0.95F;
    beyond.z = -1;
  }
  const Vec3 outside{greater(beyond.x, 0.0F), greater(beyond.y, 0.0F), greater(beyond.z, 0.0F)};
  return length(outside) + lesser(greater(beyond.x, greater(beyond.y, beyond.z)), 0.0F) - rounding;
}

Vec3 Prop::normal(Vec3 point) const {
  Vec3 sum{0, 1e-12F, 0};
  for (const Vec3 corner : {Vec3{1, 1, 1}, Vec3{1, -1, -1}, Vec3{-1, 1, -1}, Vec3{-1, -1, 1}})
    sum = sum + corner * distance(point + corner * 3e-4F);
  return unit(sum);
}

std::array<Vec3, 8> Prop::corners() const {
  const Vec3 reach = bounding_half();
  std::array<Vec3, 8> points;
  for (int i = 0; i < 8; ++i)
    points[i] = centre + turn.row_x * ((i & 1) != 0 ? reach.x : -reach.x) +
                turn.row_y * ((i & 2) != 0 ? reach.y : -reach.y) +
                turn.row_z * ((i & 4) != 0 ? reach.z : -reach.z);
  return points;
}

std::vector<Prop> furnish() {
  Props props;
  add_sofa(props);
  add_lamp(props);
  add_pictures(props);
  add_bookcase(props);
  add_plant(props);
  add(props, Form::ellipsoid, {0.93F, 0.23F, 2.42F}, {0.23F, 0.23F, 0.23F}, 0, 0x22C43A,
      Finish::glossy)
      .label = Label::green_ball;
  return props;
}

}  // namespace depthscope::demo
