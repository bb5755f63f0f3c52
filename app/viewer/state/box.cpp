#include "app/viewer/state/box.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/viewer/state/numbers.h"
#include "core/length.h"
#include "core/passes/box_mask.h"
#include "render/survey.h"

namespace depthscope::viewer {
namespace {

constexpr float box_margin_m = 0.05F;

// Pitch and roll come first, so that the turn takes up what they leave. That holds also where the
// box lies on its back, as in a world whose z is up, and roll and turn are one.
Vec3 degrees_of(const Pose& pose) {
  constexpr float per_radian = 180 / std::numbers::pi_v<float>;
  const Vec3 down = pose.rotate({0, 1, 0});
  const float lean = std::hypot(down.x, down.y);
  const Vec3 tilt{std::atan2(down.z, lean) * per_radian, 0,
                  lean < 1e-3F ? 0 : std::atan2(-down.x, down.y) * per_radian};
  const Pose rest = box_pose({}, tilt).inverse() * pose;
  return {tilt.x, std::atan2(rest.row_x.z, rest.row_x.x) * per_radian, tilt.z};
}

// Of points in the floor's frame, less `strays` of them at each side.
MaskBox standing_box(std::span<const Vec3> points, const Pose& ground, float strays,
                     float margin_m) {
  Vec3 low, high;
  std::vector<float> values(points.size());
  for (float Vec3::* axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    std::ranges::transform(points, values.begin(), axis);
    low.*axis = rounded_to(render::percentile(values, strays) - margin_m, 100);
    high.*axis = rounded_to(render::percentile(values, 1 - strays) + margin_m, 100);
  }
  high.y = std::max(high.y, box_margin_m);
  return {ground.apply((low + high) * 0.5F), high - low, degrees_of(ground)};
}

std::vector<Vec3> over_floor(std::span<const Vec3> points, const Pose& ground) {
  const Pose to_floor = ground.inverse();
  std::vector<Vec3> all;
  for (const Vec3 point : points) all.push_back(to_floor.apply(point));
  return all;
}

}  // namespace

MaskBox MaskBox::of(const PassEntry& entry) {
  const auto vector = [&](const char* key) {
    const auto& numbers = std::get<std::vector<float>>(entry.value(key));
    return Vec3{numbers[0], numbers[1], numbers[2]};
  };
  return {vector("center"), vector("size"), vector("rotation")};
}

void MaskBox::write(PassEntry& entry) const {
  const MaskBox before = of(entry);
  // What was typed more finely, and has not been touched, stays.
  const auto set = [&](const char* key, Vec3 was, Vec3 now, int steps) {
    std::vector<float> numbers;
    for (float Vec3::* axis : {&Vec3::x, &Vec3::y, &Vec3::z})
      numbers.push_back(now.*axis == was.*axis ? was.*axis : rounded_to(now.*axis, steps));
    entry.set(key, numbers);
  };
  set("center", before.center, center, 1000);
  set("size", before.size, size, 1000);
  set("rotation", before.degrees, degrees, 10);
}

Pose MaskBox::pose() const { return box_pose(center, degrees); }

bool is_in_world(const PassEntry& box) {
  return std::get<std::string>(box.value("fixed_to")) == "world";
}

MaskBox box_round_all(std::span<const Vec3> points, const Pose& ground) {
  return standing_box(over_floor(points, ground), ground, 0.002F, box_margin_m);
}

MaskBox box_round_thing(std::span<const Vec3> points, const Pose& ground, Vec3 seed,
                        float distance_m) {
  // Without a limit, a thing that touches a wall would take in the room.
  constexpr float reach_m = 1, least_side_m = 0.2F;
  const float gap_m = 0.06F * distance_m;
  const Vec3 start = ground.inverse().apply(seed);
  std::vector<Vec3> rest = over_floor(points, ground), thing{start};
  std::erase_if(rest, [&](Vec3 point) {
    return point.y > -box_margin_m || std::hypot(point.x - start.x, point.z - start.z) > reach_m;
  });
  for (size_t i = 0; i < thing.size(); ++i) {
    const auto joined =
        std::ranges::partition(rest, [&](Vec3 point) { return length(point - thing[i]) > gap_m; });
    thing.insert(thing.end(), joined.begin(), joined.end());
    rest.erase(joined.begin(), joined.end());
  }
  // A camera sees only the front of a thing, and a click on the floor is to give a box as well.
  const float half = least_side_m / 2;
  thing.push_back({start.x - half, std::min(start.y, -2 * half), start.z - half});
  thing.push_back({start.x + half, 0, start.z + half});
  return standing_box(thing, ground, 0, gap_m);
}

}  // namespace depthscope::viewer
