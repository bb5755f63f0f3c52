#pragma once

#include <filesystem>
#include <set>

#include "engine/kernel_check.h"

namespace depthscope {

// The kernels that have agreed with the CPU on one card, with one driver and this build. They are
// remembered in the user's cache. A disagreement is not, so a passing trouble does not last.
class KernelTrust {
 public:
  KernelTrust(cuda::Device device, Outlet outlet);

  // Checks those of the plan's kernels that are not yet trusted. Throws cuda::Failure.
  void require(const Plan& plan);
  // Has every kernel of this build checked again.
  static void forget(const cuda::Device& device);

 private:
  [[nodiscard]] std::string entry(int kernel, Outlet outlet) const;
  void recall();
  void remember(const std::string& line);

  cuda::Device device_;
  Outlet outlet_;
  std::filesystem::path file_;  // empty where there is nowhere to remember
  std::set<std::string> trusted_;
};

// Backends on `device` that load no kernel before it is trusted.
BackendMaker trusting_backends(const cuda::Device& device, Outlet outlet = Outlet::planes);

}  // namespace depthscope
