#pragma once

#include "checks/random_frames.h"
#include "io/source.h"

namespace depthscope::testing {

// A recording of frames that are held in memory.
class Clip final : public Source {
 public:
  explicit Clip(std::vector<Frame> frames = random_frames({.size = {24, 16}, .count = 150}))
      : frames_(std::move(frames)),
        info_{.frames = std::ssize(frames_), .shape = frames_[0].shape()} {}

  [[nodiscard]] const SourceInfo& info() const override { return info_; }
  [[nodiscard]] int64_t stamp_ns(int64_t index) const override { return frames_[index].stamp_ns(); }
  [[nodiscard]] Frame read(int64_t index) const override { return frames_.at(index); }

 private:
  std::vector<Frame> frames_;
  SourceInfo info_;
};

}  // namespace depthscope::testing
