#include "engine/self_test.h"

#include "checks/random_frames.h"
#include "cpu/backend.h"
#include "engine/kernel_check.h"

namespace depthscope {
namespace {

// Enough for a handoff to use its images for the first time, and then twice again, before the edit
// and after it.
constexpr int frames_before_edit = 6, test_frames = 10;

constexpr const char* test_preset = R"(
pass = [{type = "scale_offset", scale = 1.1, offset = 0.01},
        {type = "temporal", hold = 1},
        {type = "color_adjust", scale = [1.2, 0.9, 1]}]
)";

std::vector<OwnedPlane> run_and_read(Backend& backend, const Plan& plan, const Frame& frame) {
  backend.run(frame);
  std::vector<OwnedPlane> planes;
  planes.reserve(plan.request.wanted.size());
  for (const std::string& name : plan.request.wanted) {
    planes.emplace_back(backend.read(plan.find(name)));
  }
  return planes;
}

}  // namespace

void self_test(Backend& backend, const Route& route) {
  const std::vector<Frame> frames = random_frames({kernel_check_size, test_frames});
  Preset preset = parse_preset(test_preset, "self-test");
  const std::unique_ptr<Backend> reference = cpu::make_backend();
  std::shared_ptr<const Plan> plan;
  for (const Frame& frame : frames) {
    // An edit has the graphs updated in place.
    if (frame.index == frames_before_edit) preset.passes.front().set("scale", 0.9F);
    if (frame.index % frames_before_edit == 0) {
      plan = std::make_shared<const Plan>(
          make_plan(preset, frame.shape(), {{"depth", "color", "mask"}}));
      reference->load(plan);
      backend.load(plan);
    }
    const std::vector<OwnedPlane> expected = run_and_read(*reference, *plan, frame);
    const std::vector<OwnedPlane> planes = route(plan, frame);
    for (size_t plane = 0; plane < expected.size(); ++plane) {
      if (planes.at(plane) == expected[plane]) continue;
      fail("'{}' of frame {} differs from the CPU's", plan->request.wanted[plane], frame.index);
    }
    reference->advance();
    backend.advance();
  }
}

std::string problem_of(const cuda::Device& device) {
  if (!device.problem.empty()) return device.problem;
  try {
    const std::unique_ptr<Backend> backend = cuda::make_backend(device);
    self_test(*backend, [&](const auto& plan, const Frame& frame) {
      return run_and_read(*backend, *plan, frame);
    });
    return {};
  } catch (const Error& error) {
    return fmt::format("{} failed its self-test: {}", device.name, error.what());
  }
}

}  // namespace depthscope
