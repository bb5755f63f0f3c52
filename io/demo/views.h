#pragma once

#include "io/demo/room.h"

// The empty room, through a camera.
namespace depthscope::demo {

// Rendered afresh, which costs as much as some tens of frames.
Picture render_room(const Lens& lens, bool with_normals);

// A view whose colours stop at the edges of their surfaces, so that other views can borrow them.
struct KeyView {
  Lens lens;
  std::vector<uint32_t> pixels;  // from the lowest byte up: red, green, blue and the surface
};
KeyView render_key_view(const Room& room, const Lens& lens);

// For a camera that moves. Each picture's geometry is traced anew, and its colour is taken from the
// first key view that sees the same point, so a point keeps its colour from frame to frame.
class MovingView {
 public:
  explicit MovingView(std::span<const Lens> keys);

  // Reuses the memory of `picture`.
  void render(const Lens& lens, bool with_normals, Picture& picture) const;

 private:
  Room room_;
  std::vector<KeyView> keys_;
};

}  // namespace depthscope::demo
