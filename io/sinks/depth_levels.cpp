#include "io/sinks/depth_levels.h"

#include <cmath>

#include "io/support/lines.h"

namespace depthscope {
namespace {

constexpr double highest_level = 65534;

}  // namespace

DepthLevels::DepthLevels(Path folder, const SinkOptions& options, const SourceInfo& source)
    : folder_(std::move(folder)),
      is_png_(options.format == "png"),
      is_given_(options.depth_scale.has_value()),
      is_from_floats_(source.depth_sample == Sample::f32 || source.depth_sample == Sample::f64),
      scale_(is_png_ ? options.depth_scale.value_or(is_from_floats_ ? 0.001 : source.depth_scale)
                     : 1) {}

void DepthLevels::check(const OutputFrame& frame) {
  const OutputPlane* depth = main_plane(frame.planes, Kind::depth);
  if (!is_png_ || depth == nullptr) return;
  if (is_given_ && !has_seen_readings_) check_given_scale(depth->pixels, frame.index);
  if (!is_given_ && coarseness_.empty()) check_source_unit(frame);
}

void DepthLevels::check_given_scale(const PlaneView& depth, int64_t index) {
  constexpr double fewest_levels = 16;
  float nearest = INFINITY, farthest = 0;
  for (int y = 0; y < depth.size.height; ++y) {
    for (const float z : std::span(depth.as<const float>().row(y), depth.size.width)) {
      if (z > 0) nearest = lesser(nearest, z);
      farthest = greater(farthest, z);
    }
  }
  has_seen_readings_ = farthest > 0;
  if (!has_seen_readings_) return;
  const std::string advice = "give the metres in one unit, such as 0.001 for millimetres";
  if (farthest / scale_ < 0.5 || nearest / scale_ >= highest_level + 0.5)
    fail(
        "{}: --out-depth-scale {:g} would make 0 of every reading in frame {}, which lie from "
        "{:.3g} to {:.3g} m; {}",
        folder_.string(), scale_, index, nearest, farthest, advice);
  if (farthest / scale_ < fewest_levels)
    coarseness_ = fmt::format("--out-depth-scale {:g} leaves frame {} no level above {}; {}",
                              scale_, index, std::lround(farthest / scale_), advice);
}

// A multiple of the stored unit loses nothing by rounding.
void DepthLevels::check_source_unit(const OutputFrame& frame) {
  const double ratio = frame.depth_unit / scale_;
  const bool is_kept = frame.depth_unit == 0
                           ? is_from_floats_
                           : ratio > 0.5 && std::abs(ratio / std::round(ratio) - 1) < 1e-6;
  if (is_kept) return;
  coarseness_ = fmt::format(
      "the source's depth changes to {} at frame {}, and is rounded to units of {:g} m; give a "
      "smaller --out-depth-scale, or --format npy",
      frame.depth_unit == 0 ? "floats" : fmt::format("units of {:g} m", frame.depth_unit),
      frame.index, scale_);
}

std::vector<std::string> DepthLevels::losses() const {
  std::vector<std::string> warnings;
  if (!coarseness_.empty()) warnings.push_back(coarseness_);
  if (lost_.too_near > 0)
    warnings.push_back(fmt::format(
        "{} nearer than {:g} m rounded to 0; give a smaller --out-depth-scale, or --format npy",
        counted(lost_.too_near, "reading"), scale_ / 2));
  if (lost_.too_far > 0)
    warnings.push_back(
        fmt::format("{} beyond {:g} m did not fit in 16 bits and became 0; give a larger "
                    "--out-depth-scale, or --format npy",
                    counted(lost_.too_far, "reading"), highest_level * scale_));
  for (std::string& warning : warnings) warning = fmt::format("{}: {}", folder_.string(), warning);
  return warnings;
}

}  // namespace depthscope
