#pragma once

#include <functional>

#include "io/source.h"

namespace depthscope {

// Decodes ahead of the last frame asked for, on threads of its own, within a byte budget. Idle once
// it is far enough ahead. Safe to use from several threads.
class FrameCache {
 public:
  struct Options {
    size_t budget_bytes = size_t{96} << 20;  // at least two frames are held whatever it is
    int frames_ahead = 8;
    int threads = 2;
    bool wraps = false;  // frame 0 follows the last, for looped playback
    int64_t end = -1;    // nothing from here on is decoded ahead; -1 is the source's end
  };

  FrameCache(std::shared_ptr<const Source> source, Options options);
  ~FrameCache();

  [[nodiscard]] const Source& source() const;
  // Waits for the frame. Throws what Source::read threw for it.
  Frame get(int64_t index);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace depthscope
