// The whole of this folder's library in a build without CUDA.

#include "core/error.h"
#include "cuda/backend.h"
#include "cuda/imports.h"
#include "cuda/wait.h"

namespace depthscope::cuda {

Survey survey_devices() {
  return {.problem =
              "this build has no CUDA; install the CUDA Toolkit (12 or later) and build again"};
}

std::unique_ptr<Backend> make_backend(const Device& /*device*/, const Vet& /*vet*/) {
  throw Error(survey_devices().problem);
}

std::span<const StepTypes> kernel_types() { return {}; }

std::unique_ptr<PlanSurfaces> make_surfaces(Backend& /*backend*/, const Plan& /*plan*/) {
  throw Error(survey_devices().problem);
}

void download(const RawView& /*image*/, std::byte* /*host*/) {
  throw Error(survey_devices().problem);
}

void wait_for_device(int /*ordinal*/) {}

std::unique_ptr<ImportedImage> import_image(int /*device_ordinal*/,
                                            const ExportedImage& /*image*/) {
  throw Error(survey_devices().problem);
}

std::unique_ptr<ImportedTimeline> import_timeline(int /*device_ordinal*/, int /*fd*/) {
  throw Error(survey_devices().problem);
}

}  // namespace depthscope::cuda
