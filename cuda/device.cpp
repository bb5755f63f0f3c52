#include "cuda/device.h"

#include <cstring>

#include "cuda/build_id.h"
#include "cuda/handles.h"

namespace depthscope::cuda {
namespace {

int attribute(cudaDeviceAttr which, int ordinal) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, ordinal), "query the GPU");
  return value;
}

Device describe(int ordinal, int driver_version) {
  // The version of CUDA stays the same through many releases of the driver.
  Device device{.ordinal = ordinal,
                .name = fmt::format("GPU {}", ordinal),
                .driver = version_text(driver_version) + " " + library_build_id("libcuda.so"),
                .build = own_build_id()};
  try {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, ordinal), "query the GPU");
    device.name = properties.name;
    std::memcpy(device.uuid.data(), properties.uuid.bytes, device.uuid.size());
    device.capability = 10 * properties.major + properties.minor;
    device.memory_bytes = properties.totalGlobalMem;
    device.imports_timelines =
        attribute(cudaDevAttrTimelineSemaphoreInteropSupported, ordinal) != 0;
    if (attribute(cudaDevAttrComputeMode, ordinal) == cudaComputeModeProhibited) {
      fail("its compute mode forbids CUDA; change it with nvidia-smi --compute-mode");
    }
    if (CUDART_VERSION >= 13000 && device.capability < 75) {
      fail("it is older than CUDA 13 supports; build with CUDA 12");
    }
  } catch (const Error& error) {
    device.problem = fmt::format("{} cannot be used: {}", device.name, error.what());
  }
  return device;
}

std::string why_no_devices(cudaError_t status, const Survey& survey) {
  // The same code stands for no driver and for one that is too old.
  if (status == cudaErrorInsufficientDriver) {
    if (survey.driver_version == 0) return "no NVIDIA driver is installed";
    return fmt::format("the NVIDIA driver supports CUDA {}, and this build needs {}; update it",
                       version_text(survey.driver_version), version_text(survey.runtime_version));
  }
  if (status == cudaSuccess || status == cudaErrorNoDevice) return "no NVIDIA GPU was found";
  return fmt::format("CUDA cannot start: {}", describe_status(status));
}

}  // namespace

Survey survey_devices() {
  Survey survey{.runtime_version = CUDART_VERSION};
  if (cudaDriverGetVersion(&survey.driver_version) != cudaSuccess) survey.driver_version = 0;
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0) {
    survey.problem = why_no_devices(status, survey);
    return survey;
  }
  for (int ordinal = 0; ordinal < count; ++ordinal)
    survey.devices.push_back(describe(ordinal, survey.driver_version));
  if (survey.first_usable() == nullptr) survey.problem = survey.devices.front().problem;
  return survey;
}

}  // namespace depthscope::cuda
