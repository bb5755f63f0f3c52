#include "engine/kernel_trust.h"

#include <cstdlib>
#include <fstream>
#include <mutex>

#include "core/schedule.h"

namespace depthscope {
namespace {

// The cameras of a rig ask for the same kernels at once.
std::mutex checking_mutex;

std::filesystem::path trust_file(const cuda::Device& device) {
  const auto folder_in = [](const char* variable) {
    const char* value = std::getenv(variable);
    return std::filesystem::path(value != nullptr ? value : "");
  };
  std::filesystem::path cache = folder_in("XDG_CACHE_HOME");
  if (!cache.is_absolute()) cache = folder_in("HOME") / ".cache";
  if (!cache.is_absolute() || device.build.empty()) return {};
  return cache / "depthscope" / "checked-kernels" / device.build;
}

}  // namespace

KernelTrust::KernelTrust(cuda::Device device, Outlet outlet)
    : device_(std::move(device)), outlet_(outlet), file_(trust_file(device_)) {}

void KernelTrust::require(const Plan& plan) {
  for (const Stage& stage : make_schedule(plan, cuda::kernel_types()).stages) {
    const std::string line = entry(stage.kernel, outlet_);
    if (trusted_.contains(line)) continue;
    const std::scoped_lock lock(checking_mutex);
    recall();
    if (trusted_.contains(line)) continue;
    check_kernel(device_, stage.kernel, outlet_);
    remember(line);
    remember(entry(stage.kernel, Outlet::planes));
  }
}

void KernelTrust::forget(const cuda::Device& device) {
  std::error_code absent;
  std::filesystem::remove(trust_file(device), absent);
}

// It ends with a word of its own, so that a line which was cut short stands for nothing.
std::string KernelTrust::entry(int kernel, Outlet outlet) const {
  return fmt::format("{}\t{}\t{}\t{}\t{}", device_.name, uuid_text(device_.uuid), device_.driver,
                     kernel_name(kernel), outlet == Outlet::planes ? "planes" : "surfaces");
}

void KernelTrust::recall() {
  std::ifstream file(file_);
  for (std::string line; std::getline(file, line);) trusted_.insert(line);
}

// A cache that cannot be written costs only time.
void KernelTrust::remember(const std::string& line) {
  if (!trusted_.insert(line).second) return;
  std::error_code ignored;
  create_directories(file_.parent_path(), ignored);
  std::ofstream(file_, std::ios::app) << line + "\n";
}

BackendMaker trusting_backends(const cuda::Device& device, Outlet outlet) {
  return [=] {
    return cuda::make_backend(device, [trust = KernelTrust(device, outlet)](
                                          const Plan& plan) mutable { trust.require(plan); });
  };
}

}  // namespace depthscope
