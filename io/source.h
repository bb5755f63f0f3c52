#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "core/frame.h"

namespace depthscope {

namespace live {
class Inbox;
}

// What the user says about one camera of a source.
struct Correction {
  std::optional<double> depth_scale;
  std::optional<std::array<double, 4>> intrinsics;

  bool operator==(const Correction&) const = default;
};

// What the user says about a source. It wins over what the source says.
struct SourceOptions {
  std::optional<double> depth_scale;                // metres per stored unit
  std::optional<std::array<double, 4>> intrinsics;  // fx, fy, cx, cy, in depth pixels
  bool skip_unpaired = false;
  bool swap_bytes = false;     // of 16-bit depth
  std::string depth_encoding;  // "z", "ray", "disparity", "inverse" or "sunrgbd"
  std::string depth_topic, color_topic, infrared_topic, confidence_topic;
  std::string camera;  // by name, where the source has several
  // By camera name. They win over `depth_scale` and `intrinsics`.
  std::map<std::string, Correction> corrections;
  std::string poses;  // a TUM trajectory, "track" or "none"; empty takes the source's own
  // What delivers the frames of "program:", in a program that links the viewer.
  std::function<void(live::Inbox&, const std::stop_token&)> program_feed;
};

// A fact about a source, and how it came to be known.
struct Provenance {
  bool is_assumed = false;  // nothing stated it, so a warning says what was taken
  std::string origin;       // "cam_params.json", "--depth-scale", "assumed"
};

struct SourceInfo {
  std::string address;  // as given to open_source
  std::string format;   // "folder", "tum", "demo"
  int64_t frames = 0;
  double fps = 30;
  FrameShape shape;  // of the first frame
  Sample depth_sample = Sample::u16;
  double depth_scale = 0.001;  // metres per stored unit
  Provenance unit, intrinsics, rate;
  std::string poses;  // where they come from; empty when it has none
  // Asking for the pose of every frame would read much of a large recording.
  bool poses_are_costly = false;
  std::string poses_fault;    // the error in a pose file that was found, and is not used
  bool is_numbered = false;   // its stamps only count frames
  bool lens_changes = false;  // known to differ between frames
  std::vector<std::string> warnings;
  std::vector<std::filesystem::path> inputs;     // files and folders that no sink may write to
  std::map<std::string, std::string> frame_ids;  // by stream, for a ROS source
};

// A recording from one camera.
class Source {
 public:
  virtual ~Source() = default;

  [[nodiscard]] virtual const SourceInfo& info() const = 0;
  // Known without decoding the frame. In a large ROS bag it is an estimate, and the frame's exact.
  [[nodiscard]] virtual int64_t stamp_ns(int64_t index) const = 0;
  [[nodiscard]] virtual int64_t color_stamp_ns(int64_t index) const { return stamp_ns(index); }
  // Frame::pose, without decoding the frame.
  [[nodiscard]] virtual std::optional<Pose> pose(int64_t /*index*/) const { return std::nullopt; }
  // The file, or the message within one, that gives a frame this stream.
  [[nodiscard]] virtual std::string file_of(int64_t /*index*/, std::string_view /*stream*/) const {
    return info().address;
  }
  // Safe to call from several threads at once. Throws Error, naming the file, for a damaged frame.
  [[nodiscard]] virtual Frame read(int64_t index) const = 0;
};

// Opens a folder, a file, a source description, "demo" or "demo:WxH". Throws Error.
std::shared_ptr<const Source> open_source(const std::string& address,
                                          const SourceOptions& options = {});

// One camera of a rig. Its place is already in the cameras of `source`, and the offset in its
// stamps.
struct RigCamera {
  std::string name;
  std::shared_ptr<const Source> source;
  std::optional<Pose> pose;  // depth camera to rig
  int64_t time_offset_ns = 0;
  std::string name_in_source;  // where its source has several
};

}  // namespace depthscope
