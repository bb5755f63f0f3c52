#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

// What a program hands to depthscope. This and the headers beside it need C++17, and stay source
// compatible in every release: structs gain fields only at their end, and enumerations may gain
// values. Failures throw std::runtime_error, with one sentence for the user.
namespace depthscope::api {

// Axes are x right, y down and z forward, in metres. The centre of the top left pixel is (0, 0).
// Two images are registered exactly when their cameras are equal.
struct Camera {
  int width = 0, height = 0;
  float fx = 0, fy = 0, cx = 0, cy = 0;
  std::array<float, 8> distortion{};  // OpenCV's k1, k2, p1, p2, k3, k4, k5, k6
  // [R | t], row by row: its place in the rig. Changing it restarts history, so a moving camera's
  // odometry belongs in Frame::pose.
  std::array<float, 12> to_world{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};

  friend bool operator==(const Camera& a, const Camera& b) {
    return a.width == b.width && a.height == b.height && a.fx == b.fx && a.fy == b.fy &&
           a.cx == b.cx && a.cy == b.cy && a.distortion == b.distortion && a.to_world == b.to_world;
  }
  friend bool operator!=(const Camera& a, const Camera& b) { return !(a == b); }
};

enum class Sample { unset, u8, u16, i32, f32, f64 };
enum class Channels { unset, grey, rgb, bgr, rgba, bgra };

// Depth, infrared and confidence are grey, of any sample; colour is u8 or u16; a mask is grey u8. A
// wrong guess would give plausible pixels, so `sample` must be set, and so must colour's
// `channels`.
struct Image {
  const void* pixels = nullptr;
  std::size_t pitch = 0;  // bytes from one row to the next; 0 for rows without padding
  Sample sample = Sample::unset;
  Channels channels = Channels::unset;
  Camera camera;
  bool is_on_device = false;  // `pixels` is CUDA device memory
};

struct Frame {
  Image depth;
  std::optional<Image> color, mask;
  double metres_per_unit = 0;  // of depth; it must be set, as a guess would be silently wrong
  // A stored depth that means no reading, as 0 always does. When not set, 65535 for u16.
  std::optional<double> invalid;
  std::int64_t stamp_ns = 0;  // history restarts if it runs backwards
  // The cudaStream_t on which device images become ready. Work queued on it after the frame has
  // been pushed may overwrite them.
  void* stream = nullptr;
  std::shared_ptr<const void> owner;  // keeps a Recording's pixels alive; leave it empty otherwise
  std::optional<Image> infrared, confidence;  // planes of those names: fields of the stored values
  // [R | t], row by row, from the rig's coordinates to the world's. None where it is not known.
  std::optional<std::array<float, 12>> pose;
  bool tracks_pose = false;  // where it has none, the pipeline estimates it; see Pipeline::pose
  std::string camera_name;   // what `only` and `except` in a preset go by
};

}  // namespace depthscope::api
