#pragma once

#include <string>
#include <vector>

#include "core/error.h"
#include "core/uuid.h"

namespace depthscope::cuda {

// A call to CUDA has failed. After some, every later one does too.
class Failure : public Error {
 public:
  using Error::Error;
};

struct Device {
  int ordinal = 0;
  std::string name;
  Uuid uuid{};
  int capability = 0;  // 90 for sm_90
  size_t memory_bytes = 0;
  bool imports_timelines = false;  // can wait on and signal Vulkan's timeline semaphores
  std::string driver;              // tells one release of the driver from another
  std::string build;               // and one build of our kernels; empty when nothing does
  std::string problem;             // why it cannot be used; empty when it can
};

// What CUDA this build and this machine have. Versions are 1000 * major + 10 * minor.
struct Survey {
  int runtime_version = 0;  // 0 in a build without CUDA
  int driver_version = 0;   // 0 with no driver
  std::vector<Device> devices;
  std::string problem;  // why no device can be used; empty when one can

  // Null when none can be used.
  [[nodiscard]] const Device* first_usable() const {
    for (const Device& device : devices) {
      if (device.problem.empty()) return &device;
    }
    return nullptr;
  }
};

// Never throws: every failure becomes a `problem`.
Survey survey_devices();

// "13.0"
inline std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

}  // namespace depthscope::cuda
