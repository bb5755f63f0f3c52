#include "engine/kernel_check.h"

#include <algorithm>
#include <set>

#include "checks/chain_cases.h"
#include "core/hash.h"
#include "core/schedule.h"
#include "cpu/backend.h"

namespace depthscope {
namespace {

// Cuts a plan down to the kernel's stages and all that they read, so that no other kernel can fault
// in its check. Stages in `met` are passed over, and the others join it. Every stage's result is
// wanted, which tells the kernel that went wrong from those that took its word.
std::vector<Stage> narrow_to(int kernel, Plan& plan, std::set<uint64_t>& met) {
  std::vector<bool> is_needed(plan.planes.size());
  for (const Stage& stage : make_schedule(plan, cuda::kernel_types()).stages) {
    if (stage.kernel != kernel) continue;
    Hash way;
    for (const Step& step : stage.steps(plan))
      way.add(step.fingerprint).add(plan.planes[step.output].is_wanted);
    is_needed[stage.steps(plan).back().output] = met.insert(way.value()).second;
  }
  add_upstream(plan.steps, is_needed);
  std::erase_if(plan.steps, [&](const Step& step) { return !is_needed[step.output]; });
  for (size_t plane = 0; plane < is_needed.size(); ++plane)
    if (!is_needed[plane]) plan.planes[plane].is_wanted = false;

  std::vector<Stage> stages = make_schedule(plan, cuda::kernel_types()).stages;
  for (const Stage& stage : stages) plan.planes[stage.steps(plan).back().output].is_wanted = true;
  return stages;
}

// One plan on both backends.
class Rehearsal {
 public:
  Rehearsal(cuda::Backend& gpu, Plan plan, Outlet outlet)
      : gpu_(gpu), plan_(std::make_shared<const Plan>(std::move(plan))) {
    cpu_->load(plan_);
    gpu_.load(plan_);
    gpu_.restore_history({});
    if (outlet == Outlet::surfaces_too) surfaces_ = cuda::make_surfaces(gpu_, *plan_);
  }

  // Empty when all agree.
  std::string disagreement(std::span<const Stage> stages, std::span<const Frame> frames) {
    for (const Frame& frame : frames) {
      cpu_->set_motion(case_motion(frames, frame));
      gpu_.set_motion(cpu_->motion());
      cpu_->run(frame);
      surfaces_ ? gpu_.run_into(frame, surfaces_->targets()) : gpu_.run(frame);
      for (const Stage& stage : stages) {
        for (const Step& step : stage.steps(*plan_)) {
          const std::string where = difference_in(step.output);
          if (where.empty()) continue;
          return fmt::format("the kernel '{}' disagrees with the CPU on {} ({})",
                             kernel_name(stage.kernel), gpu_.device(), where);
        }
      }
      cpu_->advance();
      gpu_.advance();
    }
    return {};
  }

 private:
  std::string difference_in(PlaneId plane) {
    if (!plan_->planes[plane].is_wanted) return {};
    const OwnedPlane expected(cpu_->read(plane));
    std::string where = first_difference(OwnedPlane(gpu_.read(plane)), expected);
    if (!where.empty() || !surfaces_) return where;
    where = first_difference(surfaces_->read(plane), expected);
    return where.empty() ? "" : "in a surface, " + where;
  }

  cuda::Backend& gpu_;
  std::unique_ptr<Backend> cpu_ = cpu::make_backend();
  std::shared_ptr<const Plan> plan_;
  std::unique_ptr<cuda::PlanSurfaces> surfaces_;
};

std::string find_disagreement(const cuda::Device& device, int kernel, Outlet outlet, Size size) {
  const auto frames_for = [&](bool is_registered) {
    return random_frames(
        {.size = size, .count = 6, .is_registered = is_registered, .varies_formats = true});
  };
  const std::vector<Frame> registered = frames_for(true), unregistered = frames_for(false);
  const std::unique_ptr<cuda::Backend> gpu = cuda::make_backend(device);
  std::set<uint64_t> met;
  bool has_run = false;
  for (const ChainCase& chain : chain_cases()) {
    const std::vector<Frame>& frames = chain.needs_unregistered_frames ? unregistered : registered;
    Plan plan = chain.plan(frames.front().shape(), cuda::kernel_types()[kernel].size() > 1);
    const std::vector<Stage> stages = narrow_to(kernel, plan, met);
    if (std::ranges::count(stages, kernel, &Stage::kernel) == 0) continue;
    has_run = true;
    std::string found = Rehearsal(*gpu, std::move(plan), outlet).disagreement(stages, frames);
    if (!found.empty()) return found;
  }
  return has_run ? "" : fmt::format("the kernel '{}' has no case to check it", kernel_name(kernel));
}

}  // namespace

std::string kernel_name(int kernel) {
  std::string name;
  for (const std::string& type : cuda::kernel_types()[kernel])
    name += (name.empty() ? "" : " + ") + type;
  return name;
}

void check_kernel(const cuda::Device& device, int kernel, Outlet outlet, Size size) {
  std::string found;
  try {
    found = find_disagreement(device, kernel, outlet, size);
  } catch (const cuda::Failure& failure) {
    throw cuda::Failure(fmt::format("the kernel '{}' failed its check, as {}", kernel_name(kernel),
                                    failure.what()));
  }
  if (!found.empty())
    throw cuda::Failure(found + "; please send us the report of `depthscope doctor --gpu`");
}

}  // namespace depthscope
