#include "io/demo/dance.h"

namespace depthscope::demo {
namespace {

constexpr int strides = 10;  // of each foot in a loop

Axes oriented(Vec3 origin, float yaw, float roll) {
  const Vec3 right{std::cos(yaw), 0, std::sin(yaw)}, up{0, 1, 0};
  return {origin,
          right * std::cos(roll) + up * std::sin(roll),
          up * std::cos(roll) - right * std::sin(roll),
          {std::sin(yaw), 0, -std::cos(yaw)}};
}

Axes ground_at(float time) {
  return oriented({-0.18F + 0.36F * wave(time, 1), 0, 1.53F - 0.08F * wave(time, 2)},
                  0.1F + 0.22F * wave(time, 1, 0.25F), 0);
}

// A foot stays where it was put for half of a stride, and is carried forward in the other half.
Axes foot_at(float time, float side) {
  const float stride = time * strides + (side > 0 ? 0.5F : 0), whole = std::floor(stride);
  const float carried = smooth_step(0.55F, 1, stride - whole);
  Axes foot = ground_at(time + (carried - (stride - whole) + 0.275F) / strides);
  foot.origin = foot.at(side * 0.115F, 0.05F * std::sin(pi * carried), 0);
  return foot;
}

void add_leg(Figure& figure, const Axes& hips, float time, float side) {
  constexpr float bone = 0.178F;
  const Axes foot = foot_at(time, side);
  const Vec3 hip = hips.at(side * 0.075F, -0.03F, 0), ankle = foot.at(0, 0.085F, 0);
  const float half_span = length(hip - ankle) / 2;
  const Vec3 knee = mix(hip, ankle, 0.5F) +
                    foot.front * std::sqrt(greater(bone * bone - half_span * half_span, 0.0F));
  figure.limbs.insert(
      figure.limbs.end(),
      {{hip, knee, 0.03F, Skin::joint},
       {mix(hip, knee, 0.25F), mix(hip, knee, 0.65F), 0.047F},
       {knee, knee, 0.041F, Skin::joint},
       {mix(knee, ankle, 0.38F), ankle, 0.051F},
       {foot.at(0, 0.05F, -0.015F), foot.at(side * 0.015F, 0.05F, 0.075F), 0.05F, Skin::accent}});
}

// Angles are from hanging down, outward.
void add_arm(Figure& figure, float side, float upper, float lower) {
  const Axes& chest = figure.chest;
  const auto along = [&](float angle, float forward) {
    return unit(chest.right * (side * std::sin(angle)) - chest.up * std::cos(angle) +
                chest.front * forward);
  };
  const Vec3 shoulder = chest.at(side * 0.155F, 0.06F, 0),
             elbow = shoulder + along(upper, 0.1F) * 0.15F;
  const Vec3 forearm = along(lower, 0.45F), hand = elbow + forearm * 0.185F;
  figure.limbs.insert(figure.limbs.end(),
                      {{shoulder, shoulder, 0.052F, Skin::accent},
                       {shoulder, elbow, 0.028F, Skin::joint},
                       {elbow + forearm * 0.035F, elbow + forearm * 0.11F, 0.04F},
                       {hand, hand, 0.046F, Skin::accent}});
}

void add_head(Figure& figure) {
  const Axes& head = figure.head;
  const Vec3 tip = head.at(0, 0.2F, 0);
  figure.limbs.insert(figure.limbs.end(),
                      {{head.at(-0.045F, 0, 0), head.at(0.045F, 0, 0), 0.122F, Skin::face},
                       {head.at(-0.14F, 0, 0), head.at(0.14F, 0, 0), 0.046F, Skin::accent},
                       {head.origin, figure.chest.origin, 0.04F, Skin::joint},
                       {head.origin, tip, 0.008F, Skin::joint},
                       {tip, tip, 0.022F, Skin::accent}});
}

}  // namespace

Figure pose_figure(int frame) {
  const float time = static_cast<float>(frame) / loop_frames, sway = wave(time, strides);
  const float yaw = 0.1F + 0.22F * wave(time, 1, 0.25F);
  const Axes hips =
      oriented(ground_at(time).at(-0.018F * sway, 0.445F + 0.008F * wave(time, 2 * strides), 0),
               yaw, -0.05F * sway);
  Figure figure;
  figure.chest = oriented(hips.at(0, 0.18F, 0), yaw + 0.1F * sway, 0.04F * sway);
  figure.head = oriented(figure.chest.at(0, 0.285F, 0.01F), 0.1F + 0.25F * wave(time, 2, 0.5F),
                         0.12F * wave(time, 5, 0.2F));
  figure.eye_height = saturate(0.15F + std::abs(frame % 100 - 60) / 3.0F);
  figure.limbs = {
      {figure.chest.at(0, -0.035F, 0), figure.chest.at(0, 0.015F, 0), 0.135F, Skin::chest},
      {hips.at(-0.045F, 0, 0), hips.at(0.045F, 0, 0), 0.072F, Skin::joint}};
  add_head(figure);
  for (const float side : {-1.0F, 1.0F}) {
    add_leg(figure, hips, time, side);
    const float raised = smooth_step(-0.1F, 0.6F, side * wave(time, 1, 0.25F));
    add_arm(figure, side, 0.45F + 1.3F * raised + 0.1F * side * sway,
            0.2F + raised * (2.45F + 0.4F * wave(time, 15)));
  }
  return figure;
}

}  // namespace depthscope::demo
