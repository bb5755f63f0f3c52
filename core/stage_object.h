#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/call.h"

namespace depthscope {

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
  bool is_exact = true;  // gives the same bytes on every machine
};

}  // namespace depthscope
