#pragma once

#include "io/folder/sequence.h"

// Which of a folder's images are which, by the names of its files and subfolders.
namespace depthscope {

enum class StreamRole { unnamed, depth, color, mask, infrared, confidence };

// What a file's or a folder's name says that it holds.
StreamRole role_named_by(std::string_view name);

struct FoundStreams {
  Sequences sequences;
  std::vector<std::string> warnings;
  Files warned_of;  // left out, as those warnings say
};

// Throws Error when no images, or two sets of them, could be the depth.
FoundStreams find_streams(const Listing& listing);

// Whether it has images that could open as depth. It decodes a few at most.
bool holds_depth_images(const Listing& listing);

}  // namespace depthscope
