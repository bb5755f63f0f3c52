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
  int64_t dropped = 0;  // replaced by a newer frame before anyone took them
  int64_t reconnections = 0;
  RecordingStatus recording;  // the current one, else the last
};

struct LiveOptions {
  // Called on the source's own thread when a frame arrives or the state changes.
  std::function<void()> on_change;
  // Makes a pipe's writer wait, so that nothing is dropped. Cameras and robots cannot wait.
  bool holds_back_pipe = false;
};

// A stream that arrives in its own time. Safe to use from several threads.
class LiveSource {
 public:
  virtual ~LiveSource() = default;

  // Waits for a frame not yet taken, and decodes the newest. Gives nothing once `stop` is requested
  // or the stream has ended. Frame::index counts arrivals, and Frame::restarts is set after a
  // break. Throws Error for a damaged frame; the next call carries on.
  virtual std::optional<Frame> next(std::stop_token stop = {}) = 0;
  // The same without waiting.
  virtual std::optional<Frame> poll() = 0;

  // A source of no frames, whose info() describes the last frame taken. It is what open_sink()
  // needs for a filtered recording. Null until a frame has been taken.
  [[nodiscard]] virtual std::shared_ptr<const Source> description() const = 0;
  [[nodiscard]] virtual LiveStatus status() const = 0;

  // Saves every frame received from now on, taken or not, to an .mcap file. Throws Error.
  virtual void start_recording(const SinkOptions& options) = 0;
  // Waits for the file to be complete. Destroying the source does this too.
  virtual RecordingStatus stop_recording() = 0;
};

// "-", "ws://HOST:PORT" or "realsense:".
bool is_live_address(std::string_view address);

// Returns at once, and connects in the background. Throws Error for an address that can never work.
std::unique_ptr<LiveSource> open_live(const std::string& address, const SourceOptions& options = {},
                                      LiveOptions live = {});

}  // namespace depthscope
