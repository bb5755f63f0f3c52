#pragma once

#include "engine/playhead.h"

namespace depthscope {

// Moments as they come, from live cameras or from a program. Lost history starts afresh.
class Arrivals final : public Playhead {
 public:
  explicit Arrivals(size_t cameras) : frames_(cameras) {}

  // Throws Error unless the moment has a place for each camera.
  void receive(const Moment& moment);
  void receive(const Frame& frame_of_only_camera);
  // Whether the frames' pixels outlast the call that brought them.
  [[nodiscard]] bool owns_pixels() const;

  Staged stage(size_t camera, CameraChain& chain) override;

 private:
  struct Held {
    Frame frame;  // stays while the camera sits out, for its memory
    bool is_present = false, is_new = false;
  };

  void require_cameras(size_t count) const;

  std::vector<Held> frames_;
};

// A plane of depth or colour in host memory, as a frame holds an image.
inline RawView raw_view_of(const PlaneView& plane) {
  return {
      plane.row(0), plane.size, plane.pitch,
      plane.kind == Kind::color ? RawFormat{Sample::u8, Channels::rgba} : RawFormat{Sample::f32}};
}

// Gives the image a copy of its own, in host memory.
void copy_to_host(RawImage& image);

}  // namespace depthscope
