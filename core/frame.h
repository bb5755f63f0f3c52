#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/camera.h"
#include "core/raw_view.h"

namespace depthscope {

// "color", "depth" and "mask" are of those kinds. Any other stream, such as "infrared" or
// "confidence", is a field of its stored values.
Kind stream_kind(std::string_view name);

// An image as a source decoded it, and the camera that took it. `camera.size` equals `pixels.size`.
struct RawImage {
  RawView pixels;
  Camera camera;
  std::shared_ptr<const void> owner;  // keeps the pixels alive
};

// What one stream gives to a frame. Only colour has channels, and a mask is u8.
struct StreamImage : RawImage {
  std::string name;
  int64_t stamp_ns = 0;
};

struct StreamShape {
  std::string name;
  Camera camera;

  bool operator==(const StreamShape&) const = default;
};

// All that planning a chain needs to know about a frame.
struct FrameShape {
  std::vector<StreamShape> streams;  // depth first
  bool tracks_pose = false;
  std::string camera_name;

  [[nodiscard]] const Camera& depth() const { return streams.front().camera; }
  // Null where there is no such stream.
  [[nodiscard]] const Camera* find(std::string_view name) const;
  // What a decoded frame takes, at most.
  [[nodiscard]] size_t bytes() const;
  bool operator==(const FrameShape&) const = default;
};

// One camera's depth image, with what belongs to it. Copies share their pixels.
struct Frame {
  int64_t index = 0;
  std::vector<StreamImage> streams;  // depth first
  std::optional<Pose> pose;          // rig to world, at the depth's stamp; none where unknown
  bool restarts = false;             // nothing before it counts as history, as after a reconnection
  bool tracks_pose = false;          // it has none, and the engine is to estimate it
  std::string camera_name;           // in its rig, for the passes that are for some cameras only

  [[nodiscard]] const StreamImage& depth() const { return streams.front(); }
  [[nodiscard]] StreamImage& depth() { return streams.front(); }
  [[nodiscard]] int64_t stamp_ns() const { return depth().stamp_ns; }
  // Null where there is no such stream.
  [[nodiscard]] const StreamImage* find(std::string_view name) const;
  [[nodiscard]] StreamImage* find(std::string_view name);
  // Replaces any stream of that name. Without a stamp it takes the depth's.
  void set(std::string name, RawImage image, std::optional<int64_t> stamp = {});
  void remove(std::string_view name);

  [[nodiscard]] FrameShape shape() const;
  // The same as comparing shape(), but it allocates nothing.
  [[nodiscard]] bool has_shape(const FrameShape& shape) const;
  [[nodiscard]] size_t bytes() const;
};

// What a rig saw at one instant.
struct Moment {
  int64_t index = 0;
  std::vector<std::optional<Frame>> frames;  // for each camera; none where it sits this one out
};

}  // namespace depthscope
