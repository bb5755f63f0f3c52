#pragma once

#include "engine/frame_figures.h"
#include "io/rig.h"

namespace depthscope {

// Something that looks wrong with one of a camera's frames.
struct Finding {
  int64_t frame = 0;
  std::string kind;    // "empty_depth"; the manual lists them
  std::string file;    // or the message within one
  std::string detail;  // "the depth is empty"
};

// In order of frame. Each frame is held against what is usual in this recording, so that sparse
// depth, a slow rate and a moving camera are no faults.
std::vector<Finding> find_suspects(const Source& source, const RecordingFigures& figures);

// For each of a camera's findings, the frame of the rig that is nearest in time.
std::vector<int64_t> rig_frames_of(const Rig& rig, size_t camera,
                                   std::span<const Finding> findings);

}  // namespace depthscope
