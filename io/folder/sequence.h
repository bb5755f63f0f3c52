#pragma once

#include "io/recording.h"

namespace depthscope {

// The files of one stream. They are strings because paths cost several times the memory.
using Files = std::vector<std::string>;

// The images of a recording, in any order. Any list but `depth` may be empty.
struct Sequences {
  Files depth, color, mask, infrared, confidence;
  std::optional<double> fps;  // for names that hold frame numbers
  Path stamps;                // optional: a table that gives each frame number its times
  std::optional<RawLayout> raw_depth, raw_color;
  size_t raw_depth_offset = 0, raw_color_offset = 0;
};

// Orders and times the files by the numbers in their names.
Recording open_image_sequences(Sequences sequences);
// The same, where any stream may also be one file of many frames: see clips.h.
Recording open_sequences(Sequences sequences);

// A lone file is an input by itself; for more, their folders are, and those that links lead to.
void add_inputs(const Files& files, std::vector<Path>& inputs);

// Where a stream mostly shares its keys (numbers or stamps) with the depth, each frame should have
// its own image: notes the frames that lack one, and warns of the images that lack a frame.
void find_gaps(const std::vector<int64_t>& depth_keys, const std::vector<int64_t>& own_keys,
               Track& track, Recording& recording);

// A track of image files, which also adds them to the recording's inputs.
Track file_track(Files files, std::vector<int64_t> stamps_ns, Recording& recording);

}  // namespace depthscope
