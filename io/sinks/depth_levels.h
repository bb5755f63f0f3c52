#pragma once

#include "io/sinks/encode.h"
#include "io/support/file.h"

namespace depthscope {

// The unit in which one camera's depth is stored, and what PNG's 16 bits lose by it.
class DepthLevels {
 public:
  DepthLevels(Path folder, const SinkOptions& options, const SourceInfo& source);

  [[nodiscard]] double scale() const { return scale_; }  // metres per level
  // Before each frame is written. Throws Error for a unit that was given, and that would leave
  // nothing of the first depth.
  void check(const OutputFrame& frame);
  LostReadings& lost() { return lost_; }
  // As warnings.
  [[nodiscard]] std::vector<std::string> losses() const;

 private:
  void check_given_scale(const PlaneView& depth, int64_t index);
  void check_source_unit(const OutputFrame& frame);

  Path folder_;
  bool is_png_, is_given_, is_from_floats_;
  double scale_;
  bool has_seen_readings_ = false;
  std::string coarseness_;
  LostReadings lost_;
};

}  // namespace depthscope
