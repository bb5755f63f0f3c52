#include "io/demo/stances.h"

namespace depthscope::demo {
namespace {

constexpr float degree = pi / 180;
constexpr float walk_swing = 24 * degree;

// The still camera, carried to the right round the middle of the dance.
Stance orbited(float angle, float step_back_m = 0) {
  constexpr float radius_m = 1.54F;
  const auto behind = [](float yaw) { return Vec3{std::sin(yaw), 0, -std::cos(yaw)}; };
  Stance stance;
  stance.eye = stance.eye + (behind(stance.yaw + angle) * (radius_m + step_back_m) -
                             behind(stance.yaw) * radius_m);
  stance.yaw += angle;
  return stance;
}

}  // namespace

Stance rig_stance(int number) { return orbited((number - (rig_cameras - 1) / 2.0F) * 30 * degree); }

Stance walk_stance(int frame) {
  const float time = static_cast<float>(frame) / loop_frames;
  const auto tremor = [&](int slow, int quick) {
    return degree * (0.12F * wave(time, slow) + 0.04F * wave(time, quick));
  };
  Stance stance = orbited(-walk_swing * wave(time, 1), 0.14F * wave(time, 2));
  stance.eye.y += 0.07F * (1 - wave(time, 2, 0.25F)) + 0.004F * wave(time, 17);
  stance.yaw += -9 * degree * wave(time, 1) - 5 * degree * wave(time, 2) + tremor(23, 61);
  stance.pitch += 3.5F * degree * wave(time, 3) + tremor(29, 53);
  stance.roll += 2.5F * degree * wave(time, 2) + tremor(19, 47);
  return stance;
}

std::vector<Lens> walk_key_lenses(const Camera& camera) {
  // Beyond this, finer key views would cost seconds to render.
  const float focal = lesser(camera.fx, 920.0F);
  const auto side = [&](int pixels, float margin) {
    return 2 + static_cast<int>(2 * focal * std::tan(std::atan(pixels / (2 * camera.fx)) + margin));
  };
  const Size size{side(camera.size.width, 6 * degree), side(camera.size.height, 8 * degree)};
  std::vector<Lens> lenses;
  for (const float way : {0.0F, -1.0F, 1.0F}) {
    Stance stance = orbited(way * walk_swing, 0.14F);
    stance.eye.y += 0.1F;
    stance.yaw += way * 9 * degree;
    lenses.emplace_back(size, focal, stance);
  }
  return lenses;
}

}  // namespace depthscope::demo
