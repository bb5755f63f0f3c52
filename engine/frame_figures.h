#pragma once

#include <map>

#include "io/frame_cache.h"

namespace depthscope {

// What one look at a raw frame tells of it.
struct FrameFigures {
  int64_t stamp_ns = 0;
  std::optional<int64_t> color_stamp_ns;
  Size size;  // of the depth
  float fill_rate = 0;
  // The share of the depth that differs from that of `earlier`, the last frame with readings that
  // was no repeat; and from that of the last such frame but one. None where there is too little.
  std::optional<float> change, change_over_two;
  int64_t earlier = -1;
  bool is_damaged = false;  // nothing else is then known
  bool is_repeat = false;   // its depth has readings, and the bytes of the frame before
  bool is_black = false;
};

// Those of a stretch of one camera's frames.
struct RecordingFigures {
  int64_t first = 0;
  std::vector<FrameFigures> frames;
  std::map<int64_t, std::string> damage;  // the error, by frame

  [[nodiscard]] int64_t end() const { return first + std::ssize(frames); }
  [[nodiscard]] const FrameFigures& at(int64_t frame) const { return frames[frame - first]; }
};

// Goes through a recording in order, keeping figures and no pictures.
class FrameScan {
 public:
  // Frames up to `end` are decoded ahead on `threads` threads, of which there may be none.
  FrameScan(std::shared_ptr<const Source> source, int64_t first, int64_t end, int threads);

  // Takes in the frame at figures().end().
  void step();
  [[nodiscard]] const RecordingFigures& figures() const { return figures_; }

 private:
  FrameFigures measure(const Frame& frame);

  FrameCache cache_;
  RecordingFigures figures_;
  std::optional<uint64_t> last_digest_;
  int64_t earlier_ = -1;
  std::array<std::vector<float>, 2> earlier_depths_;  // coarse; the newer first
};

}  // namespace depthscope
