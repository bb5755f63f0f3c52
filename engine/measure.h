#pragma once

#include <vector>

#include "core/motion.h"
#include "core/plane_fitter.h"
#include "core/rect.h"

// Measurements on depth planes in host memory. Points are in the frame of the plane's camera, and
// the distance between two is length(a - b).
namespace depthscope {

// None off the plane, or without a reading.
std::optional<Vec3> probe(const PlaneView& depth, const Camera& camera, Pixel pixel);

struct ProfileSample {
  Pixel pixel;
  float along = 0;  // pixels from the start
  std::optional<Vec3> point;
};

// Every pixel of a line, ends included. Depths are never blended.
std::vector<ProfileSample> depth_profile(const PlaneView& depth, const Camera& camera, Pixel from,
                                         Pixel to);

struct RegionFigures {
  int64_t pixels = 0, readings = 0;
  std::optional<double> mean_depth_m;
  std::optional<PlaneFit> fit;  // through every reading; none when they lie on one line

  // From 0 to 1.
  [[nodiscard]] double fill_rate() const {
    return pixels > 0 ? static_cast<double>(readings) / pixels : 0;
  }
};

// Of the part of `region` that is on the plane.
RegionFigures measure_region(const PlaneView& depth, const Camera& camera, const Rect& region);

// The pixels of `to` that see what `region` of `from` sees at this depth, as after a pass that
// resizes or aligns.
Rect matching_region(const Rect& region, const Camera& from, const Camera& to, float depth_m);

// How much each pixel's readings vary over the frames added. Anything that moves counts as noise,
// but for the camera: each pixel's past is carried along with it.
class TemporalNoise {
 public:
  // Of each pixel's standard deviation, over the pixels with two readings or more.
  struct Figures {
    double rms_m = 0;     // each weighted by its readings less one
    double median_m = 0;  // which edges and a few moving things do not sway
  };

  // Starts afresh when the region is not the last one. Gives the RMS change from the frame before,
  // over the pixels read in both.
  std::optional<double> add(const PlaneView& depth, const Camera& camera, const Rect& region,
                            const Motion& motion);
  [[nodiscard]] int64_t frames() const { return frames_; }
  // Whether the camera has moved, so that the figures are in the world's frame.
  [[nodiscard]] bool has_followed() const { return has_followed_; }
  [[nodiscard]] std::optional<Figures> figures() const;

 private:
  struct History {
    double mean = 0, squares = 0;
    float last = 0;
    uint32_t readings = 0;  // in `mean`
    uint32_t freedom = 0;   // of `squares`
  };

  void follow(const PlaneView& depth, const Camera& camera, const Motion& motion);

  static constexpr int tally_shift = 16;  // leaves a float 7 bits of its fraction

  std::vector<double> tallies_;  // of variances, by their leading bits, once the camera has moved
  Rect region_;
  int64_t frames_ = 0;
  bool has_followed_ = false;
  double squares_ = 0, freedom_ = 0;  // of all pixels, those that have left the view too
  std::vector<History> pixels_, carried_;
};

}  // namespace depthscope
