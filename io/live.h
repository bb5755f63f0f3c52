#pragma once

#include <functional>
#include <stop_token>

#include "io/sink.h"

namespace depthscope {

struct RecordingStatus {
  bool is_on = false;
  int64_t written = 0;
  int64_t lost = 0;     // received while recording, and not in the file
  std::string problem;  // why, as one sentence; empty while nothing is lost
};

struct LiveStatus {
  enum class State {
    connecting,  // `reason` is empty or says what it waits for
    connected,
    retrying,  // after a failure or a break, which `reason` names
    ended,     // for good; `reason` is empty when the stream simply finished
  };
  State state = State::connecting;
  std::string reason;
  int64_t received = 0;
  int64_t dropped = 0;  // replaced before anyone took them, or too late for their moment
  int64_t reconnections = 0;
};

class LiveRig;

struct LiveOptions {
  // Called on other threads when a moment is ready or a camera's state changes.
  std::function<void()> on_change;
  // For a taker who wants every frame. A lone pipe's writer is made to wait, which cameras and
  // robots cannot, and a rig's moments queue for a while.
  bool wants_every_frame = false;
  // The addresses that this rig has open are shared and not opened again, as a pipe or a camera
  // cannot be. Its last moment is given again, under the new options.
  const LiveRig* succeeds = nullptr;
};

// Cameras whose frames arrive in their own time, paired by stamp. A lone camera is a rig of one.
// Safe to use from several threads.
class LiveRig {
 public:
  virtual ~LiveRig() = default;

  // One for each address, no two alike.
  [[nodiscard]] virtual const std::vector<std::string>& names() const = 0;

  // Waits for a moment not yet taken, and decodes it. Gives nothing once `stop` is requested or
  // every camera has ended. Moment::index counts moments, taken or not, and Frame::index a camera's
  // arrivals. Frame::restarts is set after a break. Throws Error for a damaged frame; the next call
  // carries on.
  virtual std::optional<Moment> next(std::stop_token stop = {}) = 0;
  // The same without waiting, except that a camera whose frame is damaged sits out, with a warning,
  // where the moment has another.
  virtual std::optional<Moment> poll() = 0;

  // A source of no frames, whose info() describes the camera's last frame taken. Null before that.
  [[nodiscard]] virtual std::shared_ptr<const Source> description(size_t camera) const = 0;
  // All of them, as open_sink() needs. None until every camera has one.
  [[nodiscard]] virtual std::optional<Rig> described() const = 0;
  [[nodiscard]] virtual LiveStatus status(size_t camera) const = 0;
  // Those of every camera's last frame, and one for each clock that is shifted.
  [[nodiscard]] virtual std::vector<std::string> warnings() const = 0;

  // Saves every frame that any camera receives from now on, taken or not, to an .mcap file. Throws
  // Error.
  virtual void start_recording(const SinkOptions& options) = 0;
  // Waits for the file to be complete. Destroying the rig does this too.
  virtual RecordingStatus stop_recording() = 0;
  // The current one, else the last. It counts the frames of all cameras.
  [[nodiscard]] virtual RecordingStatus recording() const = 0;
};

// "-", "ros2:", "ws://HOST:PORT" or "realsense:".
bool is_live_address(std::string_view address);
// Throws Error for a mix of live addresses and recordings.
bool are_live(std::span<const std::string> addresses);

// An address for each camera. A lone ros2: may find several, for which it listens for up to two
// seconds. Throws Error.
std::vector<std::string> live_cameras(const std::vector<std::string>& addresses,
                                      const SourceOptions& options);

// Returns at once, and connects in the background. Throws Error for an address that can never work.
std::unique_ptr<LiveRig> open_live(const std::vector<std::string>& addresses,
                                   const SourceOptions& options = {}, LiveOptions live = {});

}  // namespace depthscope
