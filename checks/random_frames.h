#pragma once

#include <array>
#include <vector>

#include "core/frame.h"

namespace depthscope {

// Single pixels and lines, and sizes either side of vector, row-padding and block widths.
inline constexpr std::array<Size, 7> awkward_sizes{
    {{1, 1}, {3, 2}, {5, 67}, {131, 1}, {64, 33}, {65, 17}, {150, 71}}};

struct FrameRecipe {
  Size size;
  int count = 3;
  uint32_t seed = 1;
  Sample depth_sample = Sample::u16;
  Sample color_sample = Sample::u8;
  Channels channels = Channels::rgb;
  bool is_registered = true;    // false: colour has a size, lens and pose of its own
  bool varies_formats = false;  // the third to sixth frames take the other samples and channels
};

// A floor, a wall and moving discs between 0.5 and 3 m, with noise, holes and stored values that
// mean no reading; patchy colour; a soft mask; infrared, in the depth's type of sample; and
// confidence from 0 to 2. Rows have odd pitches and unaligned starts, and end where their
// allocation ends. The rig moves, and of every four frames the third has no pose. They are the same
// on every processor.
std::vector<Frame> random_frames(const FrameRecipe& recipe);

}  // namespace depthscope
