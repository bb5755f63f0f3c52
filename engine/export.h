#pragma once

#include <functional>
#include <stop_token>

#include "core/backend.h"
#include "io/rig.h"
#include "io/sink.h"

namespace depthscope {

// Frames of a rig, through a preset, to a sink. One frame's planes are a range of one; its cloud is
// that with the format "ply".
struct ExportJob {
  Preset preset;
  SinkOptions sink;                 // its `preset` and `job` are filled in from the rest
  std::vector<std::string> planes;  // empty: the preset's outputs, else colour and depth
  std::string alpha;                // optional: the mask that becomes colour's alpha
  int64_t first = 0;
  int64_t end = INT64_MAX;  // left out; the rig's end when it is past that
  int64_t every = 1;        // counted from frame 0, so that parts add up to a whole run
  // History starts this many frames before the first one written, which is an approximation.
  // Without it history starts at frame 0.
  std::optional<int64_t> warmup;
  bool skips_damaged = false;  // such a frame is left out with a warning, and does not end the job
};

// All of these are called on the exporting thread. Only `make_backend` is required.
struct ExportControl {
  BackendMaker make_backend;
  // The rig's frame just reached, which is before `first` while history catches up.
  std::function<void(int64_t frame)> on_progress;
  std::function<void(const std::string&)> on_warning;
  std::stop_token stop;  // looked at between frames
};

struct ExportResult {
  int64_t written = 0;  // frames of the rig, not counting those that resuming passed over
  bool was_stopped = false;
};

// Returns when the files are complete. Each frame has the bytes that a run from frame 0 gives it.
// Throws Error. After a failure or a stop, the frames already written are kept, each of them whole.
ExportResult export_frames(const Rig& rig, const ExportJob& job, const ExportControl& control);

}  // namespace depthscope
