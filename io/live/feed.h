#pragma once

#include <stop_token>

#include "io/recording.h"

// What lies between each kind of live address and LiveRig.
namespace depthscope::live {

// A frame as it was received. Decoding is left to whoever takes it, so dropping it costs nothing.
struct Arrival {
  Recording recording;  // each track reads its one image as number 0; a stamp is optional
  int64_t stamp_ns = 0;
  size_t bytes = 0;
  bool is_damaged = false;  // and so without a stamp
  // Optional: its depth camera in another's frame of reference, where transforms join the two.
  std::function<std::optional<Pose>(const std::string& frame_id)> place_beside;
};

// An arrival that reports this error to whoever takes it.
Arrival damaged_arrival(const Error& error);
// A track of one image that is already decoded.
Track track_of(Image image);
// For a source that has poses: where the depth camera was, if that is known for this frame.
void set_pose(Recording& recording, const std::optional<Pose>& pose, std::string origin);

struct DecodedArrival {
  SourceInfo info;
  Frame frame;
};

// Applies the rules of units and cameras that recordings have. Throws Error.
DecodedArrival decode(Arrival arrival, int64_t index, const std::string& address,
                      const SourceOptions& options);
// A source of no frames.
std::shared_ptr<const Source> source_described_by(SourceInfo info);

class Inbox {
 public:
  virtual ~Inbox() = default;
  virtual void deliver(Arrival arrival) = 0;
  // Says why no frame can come yet.
  virtual void wait_for(const std::string& reason) = 0;
  // A warning that belongs to no frame.
  virtual void tell(const std::string& /*warning*/) {}
};

// Delivers frames until the stream ends or `stop` is requested. It throws Error, not naming the
// address, for a failure or a break.
using Feed = std::function<void(Inbox& inbox, const std::stop_token& stop)>;

// These throw Error for an address that can never work.
Feed pipe_feed(const SourceOptions& options);
Feed foxglove_feed(std::string_view host_and_path, const SourceOptions& options);
Feed realsense_feed(std::string_view camera, const SourceOptions& options);
Feed ros2_feed(std::string_view address, const SourceOptions& options);
// Whichever of them the address asks for.
Feed feed_for(std::string_view address, const SourceOptions& options);

}  // namespace depthscope::live
