#include "render/flight.h"

#include <algorithm>
#include <numbers>

#include "core/length.h"

namespace depthscope::render {
namespace {

constexpr float half_turn = std::numbers::pi_v<float>;

// What is blended between keys. Angles keep the horizon level, and take the eye around its target
// where a straight line would go through it.
struct Stance {
  float x, y, z, log_distance, yaw, pitch;
};

Pose upright_for(Vec3 up) {
  const Vec3 down = unit(up) * -1;
  const Vec3 right = unit(cross(down, std::abs(down.z) < 0.9F ? Vec3{0, 0, 1} : Vec3{0, 1, 0}));
  return Pose{right, down, cross(right, down)}.inverse();
}

Stance stance_of(const Flight::Key& key, const Pose& upright) {
  const Vec3 ahead = upright.inverse().rotate(key.target - key.eye);
  return {key.target.x,
          key.target.y,
          key.target.z,
          std::log(length(ahead)),
          std::atan2(ahead.x, ahead.z),
          std::atan2(-ahead.y, std::hypot(ahead.x, ahead.z))};
}

// A cubic between the middle two of four values. The harmonic mean of the slopes on either side of
// a key keeps it from overshooting, and a repeated key brings it to rest.
float monotone_cubic(const std::array<float, 4>& values, const std::array<float, 3>& gaps,
                     float share) {
  const auto slope = [&](size_t i) {
    return gaps[i] > 0 ? (values[i + 1] - values[i]) / gaps[i] : 0;
  };
  const auto tangent = [&](float a, float b) {
    return a * b > 0 ? gaps[1] * 2 * a * b / (a + b) : 0;
  };
  const float rest = 1 - share;
  return values[1] + (values[2] - values[1]) * share * share * (3 - 2 * share) +
         share * rest * (tangent(slope(0), slope(1)) * rest - tangent(slope(1), slope(2)) * share);
}

Orbit orbit_between_keys(const Flight& flight, int64_t frame) {
  const std::vector<Flight::Key>& keys = flight.keys;
  const ptrdiff_t next =
      std::ranges::upper_bound(keys, frame, {}, &Flight::Key::frame) - keys.begin();
  const auto key = [&](ptrdiff_t i) {
    return keys[std::clamp<ptrdiff_t>(next - 2 + i, 0, std::ssize(keys) - 1)];
  };
  const Pose upright = upright_for(flight.up);
  std::array<Stance, 4> around{};
  std::array<float, 3> gaps{};
  around[0] = stance_of(key(0), upright);
  for (int i = 1; i < 4; ++i) {
    around[i] = stance_of(key(i), upright);
    const float last_yaw = around[i - 1].yaw;
    around[i].yaw = last_yaw + std::remainder(around[i].yaw - last_yaw, 2 * half_turn);
    gaps[i - 1] = key(i).frame - key(i - 1).frame;
  }
  const float share = gaps[1] > 0 ? (frame - key(1).frame) / gaps[1] : 0;
  const auto blended = [&](float Stance::* part) {
    return monotone_cubic({around[0].*part, around[1].*part, around[2].*part, around[3].*part},
                          gaps, share);
  };
  return {.upright = upright,
          .pivot = {blended(&Stance::x), blended(&Stance::y), blended(&Stance::z)},
          .distance_m = std::exp(blended(&Stance::log_distance)),
          .yaw = blended(&Stance::yaw),
          .pitch = blended(&Stance::pitch)};
}

}  // namespace

void Flight::set_key(int64_t frame, const Orbit& orbit) {
  if (keys.empty()) up = orbit.upright.rotate({0, -1, 0});
  Orbit kept = orbit;
  kept.is_flat = false;
  // From straight above, an eye and a target would not tell which way the picture is turned.
  kept.pitch = std::clamp(kept.pitch, -0.499F * half_turn, 0.499F * half_turn);
  std::erase_if(keys, [&](const Key& key) { return key.frame == frame; });
  keys.insert(std::ranges::upper_bound(keys, frame, {}, &Key::frame),
              {frame, kept.camera({1, 1}).to_rig.translation, kept.pivot});
}

Orbit Flight::at(int64_t frame, FlightSpan span, const Orbit& unkeyed) const {
  Orbit orbit = keys.empty() ? unkeyed : orbit_between_keys(*this, frame);
  // The last frame is a step short of the whole turn, so that a video loops.
  orbit.yaw -= turn_degrees * half_turn / 180 * (frame - span.first) / (span.end - span.first);
  return orbit;
}

FlightSpan Flight::own_span(double fps) const {
  if (keys.size() > 1) return {keys.front().frame, keys.back().frame + 1};
  return {0, std::max<int64_t>(1, std::llround(6 * fps))};
}

}  // namespace depthscope::render
