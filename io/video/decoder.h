#pragma once

#include "io/image/image.h"

namespace depthscope {

struct Codec {
  std::string name;   // FFmpeg's: "h264", "ffv1"
  std::string setup;  // what it needs before the first packet
  Size size;          // for a codec whose packets do not state it
  // Any complaint of the decoder counts as damage. Cameras' colour often draws harmless ones.
  bool is_strict = false;
};

struct Picture {
  size_t packet = 0;  // the number that it was sent with
  bool is_damaged = false;
  size_t bytes = 0;
  // Grey keeps its stored values, and Y'CbCr becomes RGB. Safe to call from any thread.
  std::function<Image()> image;
};

// One stream's decoder, from FFmpeg, which is loaded when the first is made.
class VideoDecoder {
 public:
  explicit VideoDecoder(const Codec& codec);
  ~VideoDecoder();

  // Adds the pictures that are now ready, which may be of earlier packets. False for damage.
  [[nodiscard]] bool decode(Bytes packet, size_t number, std::vector<Picture>& pictures);
  // Adds those that were held back. Nothing can be decoded after it.
  void finish(std::vector<Picture>& pictures);

 private:
  class Context;
  std::unique_ptr<Context> context_;
};

}  // namespace depthscope
