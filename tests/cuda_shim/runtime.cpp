// Errors, and the device.

#include "tests/cuda_shim/runtime.h"

#include <cstring>
#include <utility>

namespace depthscope::shim {
namespace {

struct State {
  Settings settings;
  Counts counts;
  std::vector<std::string> violations;
  Refusal fault{cudaSuccess};
};

State& state() {
  static State the_state;
  return the_state;
}

thread_local bool has_set_device = false;
thread_local std::string last_reason;

cudaError_t unless_faulted(cudaError_t status) {
  const std::scoped_lock lock(runtime_mutex());
  if (!has_faulted()) return status;
  last_reason = state().fault.reason;
  return state().fault.status;
}

}  // namespace

std::recursive_mutex& runtime_mutex() {
  static std::recursive_mutex mutex;
  return mutex;
}

Settings& settings() { return state().settings; }
Counts& tally() { return state().counts; }
bool has_faulted() { return state().fault.status != cudaSuccess; }

Counts counts() {
  const std::scoped_lock lock(runtime_mutex());
  return tally();
}

std::vector<std::string> take_violations() {
  const std::scoped_lock lock(runtime_mutex());
  return std::exchange(state().violations, {});
}

void fault(const Refusal& refusal) {
  state().violations.push_back(refusal.reason);
  state().fault = refusal;
}

void inject_fault() {
  const std::scoped_lock lock(runtime_mutex());
  state().fault = {cudaErrorIllegalAddress, "an injected fault"};
}

void restart() {
  const std::scoped_lock lock(runtime_mutex());
  state() = {.counts = {.live_objects = tally().live_objects}};
  has_set_device = false;
}

void require(bool rule_holds, const char* reason, cudaError_t status) {
  if (!rule_holds) throw Refusal{status, reason};
}

cudaError_t query(const std::function<void()>& body) {
  const std::scoped_lock lock(runtime_mutex());
  try {
    body();
  } catch (const Refusal& refusal) {
    state().violations.push_back(refusal.reason);
    last_reason = refusal.reason;
    return refusal.status;
  }
  return cudaSuccess;
}

cudaError_t call(const std::function<void()>& body) {
  return unless_faulted(query([&] {
    if (auto& left = settings().calls_until_fault; left > 0) {
      --left;
      if (left == 0) inject_fault();
    }
    if (settings().host_synchronizes) drain_all_streams();
    if (has_faulted()) return;
    require(has_set_device, "this thread has not called cudaSetDevice");
    body();
  }));
}

cudaError_t release(const std::function<void()>& body) {
  return unless_faulted(query([&] {
    --tally().live_objects;
    body();
  }));
}

}  // namespace depthscope::shim

using namespace depthscope::shim;

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
// lavapipe and the validation layers leak; Counts::live_objects covers what is ours.
extern "C" const char* __asan_default_options() { return "detect_leaks=0"; }
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

const char* cudaGetErrorString(cudaError_t /*error*/) {
  return last_reason.empty() ? "an error of the stand-in" : last_reason.c_str();
}

cudaError_t cudaDriverGetVersion(int* version) {
  *version = settings().driver_version;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  if (settings().probe_status == cudaSuccess) *count = 1;
  return static_cast<cudaError_t>(settings().probe_status);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return query([&] {
    require(device == 0, "no such device", cudaErrorInvalidDevice);
    *properties = {.name = "Emulated GPU (host shim)"};
    std::memcpy(properties->uuid.bytes, settings().uuid.data(), settings().uuid.size());
    properties->major = settings().capability / 10;
    properties->minor = settings().capability % 10;
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*device*/) {
  return query([&] {
    if (attribute == cudaDevAttrComputeMode) {
      *value = settings().is_prohibited ? cudaComputeModeProhibited : cudaComputeModeDefault;
    } else {
      require(attribute == cudaDevAttrTimelineSemaphoreInteropSupported, "an unknown attribute");
      *value = settings().imports_timelines ? 1 : 0;
    }
  });
}

cudaError_t cudaSetDevice(int device) {
  return query([&] {
    require(device == 0, "no such device", cudaErrorInvalidDevice);
    has_set_device = true;
  });
}
