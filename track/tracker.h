#pragma once

#include "core/motion.h"
#include "track/aligner.h"

namespace depthscope::track {

// Estimates one camera's path by aligning each frame to a keyframe. There is no loop closure.
class Tracker {
 public:
  // A keyframe, and where the camera last was against it.
  struct Anchor {
    std::shared_ptr<const Keyframe> key;
    Pose to_world;  // of the keyframe's depth camera
    std::optional<Twist> velocity;
    bool is_new = true;
    Fit fit;
  };
  // All that the frames so far have left. Copies share their keyframes.
  struct State {
    Anchor anchor;
    Anchor former;  // from before a loss, in case the view comes back
    int frames_since_loss = 0;
    bool has_started = false, is_resting = true;
    Pose to_world;                  // of the depth camera
    std::optional<Twist> velocity;  // of the scene past the camera, in a second
    Shutters shutters;
    int64_t stamp_ns = 0;

    // For a frame from another lens, which is then lost. The path goes on.
    void forget_view() { anchor = former = {}; }
    [[nodiscard]] size_t bytes() const;
  };

  // Brings `state` up to a frame in host memory. The path starts with the rig at the identity, and
  // after a loss goes on from the last known pose.
  Motion track(const Frame& frame, State& state);

 private:
  [[nodiscard]] Aligner::Pair paired(const State& state, const Anchor& anchor,
                                     const Twist& velocity) const;
  std::optional<Fit> align(const State& state, const Anchor& anchor, float period_s);
  Movement follow(State& state, float period_s);
  bool is_unmoved(const State& state, const Fit& found);
  void renew_keyframe(State& state);

  Pyramid frame_;
  Aligner aligner_;
  // Each is used again once no state holds it.
  std::array<std::shared_ptr<Keyframe>, 3> keyframes_{
      std::make_shared<Keyframe>(), std::make_shared<Keyframe>(), std::make_shared<Keyframe>()};
};

}  // namespace depthscope::track
