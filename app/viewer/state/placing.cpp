#include "app/viewer/state/placing.h"

#include <algorithm>
#include <utility>

#include "calibration/floor.h"
#include "calibration/search.h"
#include "core/error.h"
#include "core/length.h"
#include "track/twist.h"

namespace depthscope::viewer {

Placing::Placing(const Rig& rig) {
  const Pose first = rig.cameras()[0].pose.value_or(Pose{});
  for (const RigCamera& camera : rig.cameras()) {
    const bool is_given = members_.empty() || camera.pose.value_or(first) != first;
    members_.push_back({is_given ? Standing::given : Standing::unplaced});
  }
}

bool Placing::has_changes() const {
  return is_level() ||
         std::ranges::any_of(members_, [](const Member& one) { return one.motion != Pose{}; });
}

Pose Placing::motion_of(size_t camera) const {
  if (members_.empty()) return {};
  return is_level() ? *levelling_ * members_[camera].motion : members_[camera].motion;
}

void Placing::calibrate(std::span<const calibration::Sight> sights, bool refines) {
  const auto place_of = [&](size_t camera) { return sights[camera].frame.depth().camera.to_rig; };
  std::vector<std::optional<Pose>> starts(sights.size());
  for (size_t camera = 0; refines && camera < sights.size(); ++camera)
    if (members_[camera].has_place())
      starts[camera] = place_of(0).inverse() * members_[camera].motion * place_of(camera);
  const std::vector<calibration::Placement> found = calibration::calibrate(sights, starts);
  for (size_t camera = 0; camera < sights.size(); ++camera) {
    Member& member = members_[camera];
    member.found = found[camera];
    if (!member.found.pose) continue;  // it keeps any place that it had
    member.standing = Standing::calibrated;
    if (camera > 0) member.motion = place_of(0) * *member.found.pose * place_of(camera).inverse();
  }
  levelling_ = calibration::levelling(sights, found);
  if (levelling_) levelling_ = *levelling_ * place_of(0).inverse();
}

void Placing::take(Hand hand, size_t camera) {
  hand_ = hand;
  camera_in_hand_ = camera;
  points_.clear();
}

void Placing::nudge(const Pose& motion) {
  const Pose moved = motion_of(0).inverse() * motion * motion_of(camera_in_hand_);
  members_[camera_in_hand_] = {Standing::by_hand, track::made_rigid(moved)};
}

void Placing::add_point(const Spot& spot) {
  const bool is_own = spot.lane == camera_in_hand_;
  if (points_.size() % 2 == 0 && !is_own)
    fail("This point belongs in the camera that is being placed; choose that one");
  if (points_.size() % 2 == 1 && (is_own || !members_[spot.lane].has_place()))
    fail("This point belongs in another camera, which has a place; choose one");
  points_.push_back(spot);
  if (points_.size() == 6) place_by_points();
}

void Placing::place_by_points() {
  constexpr float most_misfit = 0.1F;  // of the longest distance between the points
  const std::vector<Spot> points = std::exchange(points_, {});
  std::vector<calibration::PointPair> pairs;
  for (size_t i = 0; i < points.size(); i += 2)
    pairs.push_back(
        {points[i].in_rig(), members_[points[i + 1].lane].motion.apply(points[i + 1].in_rig())});
  const std::optional<Pose> motion = calibration::pose_from_points(pairs);
  if (!motion) fail("Those points lie on one line; click three that make a wide triangle");
  float span_m = 0, misfit_m = 0;
  for (size_t i = 0; i < pairs.size(); ++i) {
    span_m = std::max(span_m, length(pairs[i].to - pairs[(i + 1) % pairs.size()].to));
    misfit_m = std::max(misfit_m, length(motion->apply(pairs[i].from) - pairs[i].to));
  }
  if (misfit_m > most_misfit * span_m)
    fail("Those are not the same three points, as one is {:.0f} cm out; click them again",
         100 * misfit_m);
  members_[camera_in_hand_] = {Standing::by_hand, *motion};
  hand_ = Hand::none;
}

}  // namespace depthscope::viewer
