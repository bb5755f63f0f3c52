#pragma once

#include <vector>

#include "core/frame.h"

// The scene behind the `demo` sources, with what a perfect sensor would say about it.
namespace depthscope::demo {

inline constexpr int loop_frames = 300;
inline constexpr double fps = 30;
inline constexpr int rig_cameras = 4;
inline constexpr int max_side = 8192;
// The sensor's noise has this deviation at 1 m, and grows with the square of the distance.
inline constexpr float noise_at_1_m = 0.0012F;

enum class Label : uint8_t { floor, wall, furniture, plant, green_ball, subject };

// Each vector has an element for every pixel, row by row.
struct Truth {
  Size size;
  std::vector<float> depth;   // metres, with no noise and no holes
  std::vector<Vec3> normals;  // in the camera's frame, facing it
  std::vector<Label> labels;
  std::vector<uint8_t> flying;  // 1 where the frame's reading hangs between two surfaces

  [[nodiscard]] size_t at(int x, int y) const { return static_cast<size_t>(y) * size.width + x; }
};

// In the still camera's frame, the walk's world and the rig's frame alike:
// dot(up, point) + camera_height_m is a point's height above the floor.
struct Floor {
  Vec3 up;
  float camera_height_m = 0;
};
Floor floor_plane();

class Shot;

// Making one renders the room, which costs as much as some tens of frames. Safe to share.
class Scene {
 public:
  explicit Scene(Size size = {640, 480});
  // `demo:walk`. Its world is the still camera's frame, where it starts.
  static Scene walk(Size size = {640, 480});
  // A camera of `demo:rig`, counted from the left.
  static Scene in_rig(int number, Size size = {640, 480});

  // With its place in the rig.
  [[nodiscard]] const Camera& camera() const;
  // From the camera's frame to the world. Only the walk has one.
  [[nodiscard]] std::optional<Pose> pose(int64_t index) const;
  // What the source gives: 16-bit millimetres and registered RGB.
  [[nodiscard]] Frame frame(int64_t index, bool with_subject = true) const;
  [[nodiscard]] Truth truth(int64_t index, bool with_subject = true) const;

 private:
  explicit Scene(std::shared_ptr<const Shot> shot) : shot_(std::move(shot)) {}

  std::shared_ptr<const Shot> shot_;
};

}  // namespace depthscope::demo
