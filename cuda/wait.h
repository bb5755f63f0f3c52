#pragma once

namespace depthscope::cuda {

// Waits for all that any stream has queued on a GPU. A failure is left for the next call to report.
void wait_for_device(int ordinal);

}  // namespace depthscope::cuda
