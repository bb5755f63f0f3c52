#pragma once

#include "track/keyframe.h"
#include "track/moments.h"
#include "track/shutter.h"

namespace depthscope::track {

// A frame laid over a keyframe.
struct Fit {
  Pose to_frame;  // takes the keyframe's points to the frame's depth camera
  Exposure exposure;
  // Shares of the keyframe's facets: those that the frame sees, and sees where they should be.
  float seen = 0, matched = 0;
  float roughness = 0;            // grows with the median miss of a facet, and of a mark
  std::optional<float> likeness;  // the correlation of the marks' brightness, if they have contrast

  [[nodiscard]] bool is_sound() const;
  // Good enough to believe far from where the camera was expected, where wrong fits are found too.
  [[nodiscard]] bool is_beyond_doubt() const;
  [[nodiscard]] float merit() const { return matched * likeness.value_or(1); }
};

// Finds the motion that best explains depth and brightness, giving little weight to whatever
// moves by itself.
class Aligner {
 public:
  struct Pair {
    const Keyframe& key;
    const Pyramid& frame;
    Twist key_velocity, velocity;  // of the scene past the camera, in a second
    Shutters shutters;
  };

  // Improves `fit` on one level.
  void refine(const Pair& pair, int level, Fit& fit);
  // Those of one step, whose Twist goes before `fit.to_frame`. It also judges the fit.
  Equations equations(const Pair& pair, int level, Fit& fit);
  // Only says how well it fits.
  void judge(const Pair& pair, int level, Fit& fit);
  // Learns from what the finest level's fit leaves unexplained.
  void learn_shutters(const Pair& pair, Fit fit, Shutters& shutters);

 private:
  // One kind of point's misses. A point that is not seen has no weight.
  struct Misses {
    std::vector<float> residuals = std::vector<float>(most_points), weights = residuals;
    float spread = 0;
  };

  void measure_facets(const Pair& pair, int level, Fit& fit);
  void measure_marks(const Pair& pair, int level, Fit& fit);
  void weigh(Misses& misses, size_t count, float least_spread);
  template <class Point>
  void learn_shutter(const Pair& pair, const Fit& fit, const Points<Point>& found,
                     const Misses& misses, Shutter& shutter);

  Misses facets_, marks_;
  std::vector<float> sizes_ = std::vector<float>(most_points);
  std::vector<float> levels_ = sizes_;  // the frame's brightness at each mark
};

}  // namespace depthscope::track
