#pragma once

#include <map>

#include "io/support/file.h"

namespace depthscope {

struct FrameStamps {
  int64_t depth_ns = 0, color_ns = 0;
  bool operator==(const FrameStamps&) const = default;
};

// By frame number. On disk it is CSV: frame,stamp_ns,color_stamp_ns.
using StampTable = std::map<int64_t, FrameStamps>;

StampTable read_stamp_table(const Path& path);
std::string format_stamp_table(const StampTable& table);

}  // namespace depthscope
