#pragma once

#include <array>
#include <span>

#include "core/motion.h"
#include "core/raw_view.h"

namespace depthscope {

// A step bound to one backend's memory: all that a kernel needs for one frame. Planes have padded
// rows (see row_padding), start 256-byte aligned, and never overlap one another.
struct Call {
  std::array<PlaneView, 4> in;  // `in`, then the pass's other inputs; null where absent
  // Inside a fusion, `data` is null when no one else reads the plane. Otherwise it must be written.
  PlaneView out;
  // A stateful step reads `before` and writes all of `after`, so running it twice changes nothing.
  std::array<PlaneView, 4> before, after;
  const void* parameter_block = nullptr;  // host memory
  std::array<const void*, 2> tables{};    // the backend's memory
  RawView raw;                            // ingest only
  const Motion* motion = nullptr;         // the backend's memory; see StepSetup::read_motion
  uint64_t surface = 0;                   // CUDA only: a surface object that also gets `out`

  template <class Block>
  [[nodiscard]] const Block& parameters() const {
    return *static_cast<const Block*>(parameter_block);
  }
  template <class T>
  [[nodiscard]] const T* table(size_t index = 0) const {
    return static_cast<const T*>(tables[index]);
  }
};

// What a kernel is given: one call, or those of the steps that it fuses, in order.
using Calls = std::span<const Call>;

}  // namespace depthscope
