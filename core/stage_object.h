#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <vector>

#include "core/call.h"

namespace depthscope {

// What the caller of a chain allows its slow steps.
struct Pace {
  bool may_lag = false;  // an older frame's image is better than a long wait
  std::stop_token stop;  // gives a wait up, with an Error
};

// How an object's last image stands to the frame that it was given.
enum class Lag {
  none,
  behind,    // it is of an older frame, or blank
  has_news,  // so it is, but running again would get further
};

// A step that no kernel can do, as it has state of its own: a tracker, a network, a volume. It runs
// on the host for both backends, and the image that it gives enters the chain as a stream does.
class StageObject {
 public:
  virtual ~StageObject() = default;

  // Reads `in`, `motion` and the parameters of `call`, all in host memory. The image has the size
  // of `call.out`, and lasts until the next call. Running again without advance() must start from
  // the same state.
  virtual RawView run(const Call& call) = 0;
  // Makes what the last run found part of the state.
  virtual void advance() {}
  // Asked for only with Replay::from_checkpoint.
  [[nodiscard]] virtual std::vector<std::byte> save() const { return {}; }
  // Takes what save() gave, or nothing to start afresh.
  virtual void restore(std::span<const std::byte> /*saved*/) {}

  // For one that is declared with `can_lag`. The pace is set before each run.
  virtual void set_pace(const Pace& /*pace*/) {}
  [[nodiscard]] virtual Lag lag() const { return Lag::none; }
};

// How an object comes by the state that the frames before would have left.
enum class Replay {
  needless,         // one frame does not bear on the next
  from_checkpoint,  // its state is small enough to save often
  from_start,       // it is not, so after a seek it is approximate until frame 0 is played
};

struct ObjectDeclaration {
  std::function<std::unique_ptr<StageObject>()> make;
  uint64_t key = 0;  // of all that `make` depends on; while it stays, an edit keeps the object
  Replay replay = Replay::needless;
  bool can_lag = false;
};

}  // namespace depthscope
