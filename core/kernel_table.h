#pragma once

#include <string>
#include <vector>

namespace depthscope {

// Step types that one kernel runs. More than one is a fusion: it applies where those steps follow
// one another, each taking the one before as its `in`.
using StepTypes = std::vector<std::string>;

// A backend's kernels. Every step type has an entry of its own, besides any fusions.
template <class Kernel>
struct KernelTable {
  std::vector<StepTypes> types;
  std::vector<Kernel> kernels;

  void add(StepTypes steps, Kernel kernel) {
    types.push_back(std::move(steps));
    kernels.push_back(kernel);
  }
};

}  // namespace depthscope
