#pragma once

#include <chrono>

#include "app/viewer/state/study.h"
#include "calibration/calibrate.h"
#include "calibration/stills.h"

namespace depthscope::viewer {

// New places for a rig's cameras, which the 3D views show until they are saved. Each is kept as a
// motion from where the source has that camera. The first camera moves only with the whole rig.
class Placing {
 public:
  enum class Standing { unplaced, given, by_hand, calibrated };
  enum class Hand { none, points, move, turn };

  struct Member {
    Standing standing = Standing::unplaced;
    Pose motion;
    calibration::Placement found;  // by the last calibration, which may have doubted it

    [[nodiscard]] bool has_place() const { return standing != Standing::unplaced; }
  };
  // The moments of a live rig, on their way to being calibrated.
  struct Gathering {
    calibration::Stills stills;
    bool refines = false;
    std::vector<int64_t> last_frames;  // of each camera
    size_t moments = 0;
    std::chrono::steady_clock::time_point first_came;
  };

  Placing() = default;
  explicit Placing(const Rig& rig);

  // Empty until placing has begun.
  [[nodiscard]] const std::vector<Member>& members() const { return members_; }
  [[nodiscard]] bool has_changes() const;
  // From the source's rig to the one on show.
  [[nodiscard]] Pose motion_of(size_t camera) const;

  // Takes long. With `refines`, the cameras that have a place start from it.
  void calibrate(std::span<const calibration::Sight> sights, bool refines);
  [[nodiscard]] bool has_floor() const { return levelling_.has_value(); }
  [[nodiscard]] bool is_level() const { return is_level_ && has_floor(); }
  void set_level(bool is_level) { is_level_ = is_level; }

  [[nodiscard]] Hand hand() const { return hand_; }
  [[nodiscard]] size_t camera_in_hand() const { return camera_in_hand_; }
  void take(Hand hand, size_t camera = 0);
  // Moves the camera in hand, in the rig on show.
  void nudge(const Pose& motion);
  // In turn, a point of the camera in hand and the same point of one that has a place.
  [[nodiscard]] const std::vector<Spot>& points() const { return points_; }
  // The third pair places the camera. Throws Error.
  void add_point(const Spot& spot);

  std::optional<Gathering> gathering;

 private:
  void place_by_points();

  std::vector<Member> members_;
  std::optional<Pose> levelling_;
  bool is_level_ = false;
  Hand hand_ = Hand::none;
  size_t camera_in_hand_ = 0;
  std::vector<Spot> points_;
};

}  // namespace depthscope::viewer
