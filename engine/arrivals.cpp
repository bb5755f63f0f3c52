#include "engine/arrivals.h"

#include <algorithm>
#include <cstring>

#include "cuda/backend.h"
#include "io/image/image.h"
#include "io/support/lines.h"

namespace depthscope {

void Arrivals::require_cameras(size_t count) const {
  if (count != frames_.size())
    fail("the moment has {} and the rig has {}; leave an empty place for one that sits it out",
         counted(static_cast<int64_t>(count), "camera"), frames_.size());
}

void Arrivals::receive(const Moment& moment) {
  require_cameras(moment.frames.size());
  auto held = frames_.begin();
  for (const std::optional<Frame>& frame : moment.frames) {
    if (frame) held->frame = *frame;
    held->is_present = held->is_new = frame.has_value();
    ++held;
  }
}

void Arrivals::receive(const Frame& frame_of_only_camera) {
  require_cameras(1);
  frames_[0].frame = frame_of_only_camera;
  frames_[0].is_present = frames_[0].is_new = true;
}

bool Arrivals::owns_pixels() const {
  return std::ranges::all_of(frames_, [](const Held& held) {
    return !held.is_present ||
           std::ranges::count(held.frame.streams, nullptr, &RawImage::owner) == 0;
  });
}

Playhead::Staged Arrivals::stage(size_t camera, CameraChain& chain) {
  auto& [frame, is_present, is_new] = frames_[camera];
  if (!is_present) return {};
  for (StreamImage& image : frame.streams)
    if (image.pixels.is_on_device && chain.backend()->name() == "cpu") copy_to_host(image);
  is_new || !chain.has_open_frame() ? chain.stage_next(frame) : chain.stage_again(frame);
  is_new = false;
  return {&frame};
}

void copy_to_host(RawImage& image) {
  const RawView from = image.pixels;
  NewImage copy(from.size, from.format.sample, from.format.channels);
  if (from.is_on_device) {
    cuda::download(from, copy.data);
  } else {
    for (int y = 0; y < from.size.height; ++y)
      std::memcpy(copy.row<std::byte>(y), from.row(y), from.row_bytes());
  }
  image.pixels = {copy.data, from.size, copy.pixels.pitch, from.format};
  image.owner = copy.owner;
}

}  // namespace depthscope
