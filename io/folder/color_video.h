#pragma once

#include "io/folder/sequence.h"

namespace depthscope {

// A video such as rgb.mp4, that holds the colour for a folder's depth images. Its times are made
// up, so it is paired by order.
class ColorVideo {
 public:
  // Finds and indexes it. One that cannot be read is left out, with a warning from give_to().
  ColorVideo(const Listing& listing, Files& accounted);

  explicit operator bool() const { return notes_.find("color") != nullptr; }
  [[nodiscard]] int64_t frames() const;
  // Whether it still has frames from before its stated start, which a copy by FFmpeg loses.
  [[nodiscard]] bool has_hidden_frames() const;

  // `places` rises, and has each depth image's frame of the video, which need not exist.
  void give_to(Recording& recording, const std::vector<int64_t>& places) const;
  // A frame for each depth image, or a warning.
  void give_in_order(Recording& recording) const;
  [[nodiscard]] const Path& file() const { return file_; }

 private:
  Path file_;
  Recording notes_;  // its track, warnings and inputs
};

}  // namespace depthscope
