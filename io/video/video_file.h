#pragma once

#include "io/recording.h"
#include "io/video/video_index.h"

namespace depthscope {

// Frames from before an MP4 file's stated start, which players leave out.
enum class HiddenFrames { left_out, kept };

// A Matroska or MP4 file, whose videos become tracks of a recording. Their frames are in the order
// of showing, with the file's own times. Errors do not name the file.
class VideoFile {
 public:
  // Adds itself to the recording's inputs, and any damage to its warnings.
  VideoFile(const Path& path, Recording& recording, HiddenFrames hidden = HiddenFrames::left_out);

  [[nodiscard]] const VideoIndex& index() const { return index_; }
  [[nodiscard]] bool is_from_kinect() const { return index_.tags.contains("K4A_DEPTH_MODE"); }

  // Depth or infrared. Throws Error, with the reason, unless the stored values survive exactly.
  [[nodiscard]] Track measurements(const VideoTrack& video, const char* noun) const;
  [[nodiscard]] Track color(const VideoTrack& video) const;
  // Once it is known how many frames there are.
  void warn_if_cut_off(size_t frames) const;

 private:
  [[nodiscard]] Track plain_track(const VideoTrack& video, const char* noun,
                                  std::function<Image(const Blob&)> decode) const;
  [[nodiscard]] Track coded_track(const VideoTrack& video, const char* noun, bool is_exact) const;
  [[nodiscard]] Track track_of(const VideoTrack& video, const char* noun,
                               std::vector<size_t> blocks, std::function<Image(size_t)> read) const;
  void warn(const std::string& text) const;

  Path path_;
  Recording& recording_;
  HiddenFrames hidden_;
  std::shared_ptr<const File> file_;
  VideoIndex index_;
};

}  // namespace depthscope
