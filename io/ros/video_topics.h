#pragma once

#include <map>

#include "io/ros/bag.h"
#include "io/ros/images.h"
#include "io/video/decoder.h"

// H.264 and H.265 colour, whose messages cannot be decoded one by one.
namespace depthscope::ros {

bool is_video(std::string_view encoding);

// Reads the picture of any message. Those before the first key frame have none, and are taken out
// of `topic`. Throws Error.
std::function<Image(size_t)> recorded_video(const std::shared_ptr<const Bag>& bag, BagTopic& topic);

// Decodes a topic as it arrives.
class ArrivingVideo {
 public:
  // The messages whose pictures are now known. From damage to the next key frame there are none.
  // Throws Error where no decoder can be made.
  std::vector<ImageMessage> take(const ImageMessage& message);

 private:
  std::unique_ptr<VideoDecoder> decoder_;
  std::string setup_;
  std::map<size_t, ImageMessage> awaited_;
  size_t count_ = 0;
};

}  // namespace depthscope::ros
