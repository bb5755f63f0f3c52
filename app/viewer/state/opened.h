#pragma once

#include "app/viewer/playback/player.h"
#include "app/viewer/state/checkup.h"
#include "app/viewer/state/document.h"
#include "app/viewer/state/placing.h"
#include "app/viewer/state/selection.h"

namespace depthscope::viewer {

// What is open: a stream, and the player that runs it. For the length of one frame, the panels all
// see the same status and snapshots.
class Opened {
 public:
  // `wake` is called from other threads when there is something new to show.
  Opened(interop::ScreenPath& path, const Recording& recording, std::function<void()> wake);

  // Takes the place of the stream on show; the rest needs one. Returns whether it is that stream
  // with corrections, which plays on from where it was. Throws Error.
  bool show(std::shared_ptr<Stream> stream);
  // Throws the Error that show() would.
  void require_replaceable() const { recording_.require_stopped("opening another source"); }
  [[nodiscard]] const std::shared_ptr<Stream>& stream() const { return stream_; }
  // These fill in while a recording is checked in the background, and start afresh with each.
  [[nodiscard]] const Overview& overview() const { return overview_; }
  [[nodiscard]] FrameMarks& marks() { return marks_; }
  [[nodiscard]] Placing& placing() { return placing_; }
  [[nodiscard]] const Placing& placing() const { return placing_; }
  [[nodiscard]] bool are_warnings_dismissed() const { return are_warnings_dismissed_; }
  void dismiss_warnings() { are_warnings_dismissed_ = true; }

  [[nodiscard]] const Player::Status& status() const { return status_; }
  void steer(const std::function<void(Transport&)>& change);
  void seek(int64_t frame);

  // Where frames are published, until another source is opened; empty while they are not.
  [[nodiscard]] const std::string& ros2_address() const { return ros2_address_; }
  // Throws Error for a bad address.
  void publish_to(std::string address);
  // Each frame, as with want().
  void want_published(std::vector<std::string> planes);

  // Takes in what the player has done.
  void begin_frame();
  // Panels ask for planes each frame. One that is `inspected` also comes to host memory.
  void want(const std::string& plane, bool is_inspected = false);
  // Has the camera tracked, where it has no poses.
  void want_motion() { asked_.wants_motion = true; }
  // Absent until the player has delivered it.
  HostPlane inspect(const std::string& plane, size_t camera);
  // Passes on to the player what was asked for. Returns whether that is anything new.
  bool end_frame(const Document& document, const Selection& selection);

  // Null before that camera's first frame.
  [[nodiscard]] const std::shared_ptr<const Snapshot>& snapshot(size_t camera) const {
    return snapshots_[camera];
  }
  // Of the camera in use that has furthest to go; none when every frame on show is exact.
  [[nodiscard]] std::optional<float> settling(const Selection& selection) const;
  // For each camera, what there is to draw; null before its first. Release them after the last use.
  std::span<const interop::Delivery* const> acquire(render::Submission& submission);
  void release(render::Submission& submission);

  // They start saving every live camera, or one as it is filtered. They throw Error.
  Recording::Take record_raw(const SinkOptions& sink);
  Recording::Take record_filtered(size_t camera, SinkOptions sink, const Document& document,
                                  const std::vector<std::string>& planes);

 private:
  void mark_losses();

  interop::ScreenPath& path_;
  const Recording& recording_;
  std::function<void()> wake_;
  std::shared_ptr<Stream> stream_;
  std::unique_ptr<Player> player_;
  Player::Status status_;
  std::vector<std::shared_ptr<const Snapshot>> snapshots_;
  std::optional<Checkup> checkup_;
  Overview overview_;
  FrameMarks marks_;
  Placing placing_;
  std::shared_ptr<const std::set<int64_t>> marked_losses_;
  bool are_warnings_dismissed_ = false;
  std::string ros2_address_;
  Orders asked_, ordered_;
};

}  // namespace depthscope::viewer
