#pragma once

#include "core/kernel_table.h"
#include "cuda/context.h"

namespace depthscope::cuda {

// All that the files in passes/ register.
const KernelTable<Kernel>& kernel_table();

}  // namespace depthscope::cuda
