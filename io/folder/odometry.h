#pragma once

#include <map>

#include "core/camera.h"
#include "io/support/file.h"

namespace depthscope {

// A row of Stray Scanner's odometry.csv.
struct OdometryRow {
  std::optional<int64_t> stamp_ns;  // the oldest files have none
  std::optional<Pose> pose;
  std::optional<Camera> camera;  // in the video's pixels, and only in newer files
};

// By frame number. A last line that was cut off is left out. Throws Error, naming the file.
std::map<int64_t, OdometryRow> read_odometry(const Path& path);

}  // namespace depthscope
