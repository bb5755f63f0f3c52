#include "cuda/kernel_list.h"

namespace depthscope::cuda {

#define DS_LISTED(name) void add_##name(Kernels& kernels);
#include "cuda_pass_list.inc"
#undef DS_LISTED

namespace {

struct ListedKernels final : Kernels {
  ListedKernels() {
#define DS_LISTED(name) add_##name(*this);
#include "cuda_pass_list.inc"  // NOLINT(readability-duplicate-include)
#undef DS_LISTED
  }

  void add(std::initializer_list<const char*> step_types, Kernel kernel) override {
    table.add(StepTypes(step_types.begin(), step_types.end()), kernel);
  }

  KernelTable<Kernel> table;
};

}  // namespace

const KernelTable<Kernel>& kernel_table() {
  static const ListedKernels listed;
  return listed.table;
}

}  // namespace depthscope::cuda
