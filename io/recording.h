#pragma once

#include <functional>
#include <map>

#include "io/raw_image.h"
#include "io/source.h"

namespace depthscope {

// One stream of images. Its functions are called from several threads at once.
struct Track {
  std::vector<int64_t> stamps_ns;
  std::function<Image(size_t)> read;        // its errors do not name the file
  std::function<std::string(size_t)> name;  // of the file or message, for errors
  // Placed relative to the depth camera. A size of zero stands for that of the first image.
  std::optional<Camera> camera;
  std::vector<size_t>
      partners;  // optional: the image for each depth image, else the nearest in time
  // Where each depth image should have an image of its own: those that lack it, in order.
  std::vector<size_t> missing;
  // Set where `stamps_ns` are only estimates. Frames are then stamped and paired by this as they
  // are read. It gives nothing for a damaged image.
  std::function<std::optional<int64_t>(size_t)> exact_stamp_ns;
  // Set where the lens changes: that of each image, placed like `camera`, which is the first's.
  std::function<Camera(size_t)> camera_at;
  bool lens_seems_steady = false;  // `camera_at` is set only because that is not known for sure
};

// What a format's reader finds out. Whatever it leaves open, make_source() assumes with a warning,
// so units, cameras and pairing behave alike in every format.
struct Recording {
  std::string format;
  Track depth;
  std::map<std::string, Track, std::less<>> others;  // by stream: "color", "mask", "infrared"
  // For a source that makes both at once: depth and colour, in place of the two tracks' `read`.
  std::function<std::array<Image, 2>(size_t)> read_pair;

  DepthRules rules;
  // A `depth_scale` whose writer is unknown, so that the scene must show what it means.
  std::optional<double> unclear_scale;
  std::optional<double> fps;  // else it is measured from the stamps
  std::string unit_origin = "the recording", intrinsics_origin = "the recording";
  Provenance rate{false, "the stamps"};

  std::string name;            // of the camera, in a rig
  std::string name_in_source;  // as in RigCamera
  std::optional<Pose> pose;    // of the depth camera, in the rig
  // Where the depth camera was in the world, for a depth image's number and stamp; none where that
  // is not known. It is called from several threads at once.
  std::function<std::optional<Pose>(size_t, int64_t)> world_pose;
  std::string poses_origin;
  bool poses_are_costly = false;  // as in SourceInfo
  std::string poses_fault;        // as in SourceInfo
  bool tracks_pose = false;       // as in Frame
  bool is_numbered = false;       // its stamps only count frames
  int64_t time_offset_ns = 0;

  std::vector<std::string> warnings;
  std::vector<Path> inputs;
  std::map<std::string, std::string> frame_ids;  // as in SourceInfo

  // One of `others`, or null.
  [[nodiscard]] Track* find(std::string_view stream) {
    const auto found = others.find(stream);
    return found == others.end() ? nullptr : &found->second;
  }
  [[nodiscard]] const Track* find(std::string_view stream) const {
    return const_cast<Recording*>(this)->find(stream);
  }
};

inline constexpr double default_fps = 30;
inline constexpr size_t max_cameras = 64;

// Decodes the first readable image of each track.
std::shared_ptr<const Source> make_source(const std::string& address, Recording recording,
                                          const SourceOptions& options);

// Before the user's lens replaces the depth's: the tracks that have the depth's camera give up
// their own, and so stay registered.
void keep_registered(Recording& recording);

// Adds a stream that the depth does not need, so a track that cannot be made or read
// is left out with a warning.
void add_if_readable(Recording& recording, const std::string& stream,
                     const std::function<Track()>& make);

// Any address but a source description, with one recording for each camera.
std::vector<Recording> open_recordings(const std::string& address, const SourceOptions& options);

}  // namespace depthscope
