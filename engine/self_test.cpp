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

}  // namespace

void self_test(const BackendMaker& make_backend, Receiver* receiver, const FarEnd& far_end) {
  const PlanRequest request{{"depth", "color", "mask"}};
  Preset preset = parse_preset(test_preset, "self-test");
  Engine tested(make_backend, 1, nullptr), reference(cpu::make_backend);
  for (const Frame& frame : random_frames({kernel_check_size, test_frames})) {
    // An edit has the graphs updated in place.
    if (frame.index == frames_before_edit) preset.passes.front().set("scale", 0.9F);
    if (frame.index % frames_before_edit == 0) {
      reference.configure(preset, request);
      tested.configure(preset, request);
    }
    reference.push(frame);
    tested.push(Moment{.frames = {frame}}, receiver);
    std::vector<OwnedPlane> planes;
    if (receiver != nullptr) {
      tested.finish();
      planes = far_end();
    } else {
      for (const std::string& name : request.wanted) planes.emplace_back(tested.read(name));
    }
    if (!tested.gpu_fault().empty()) throw Error(tested.gpu_fault());
    for (size_t plane = 0; plane < request.wanted.size(); ++plane) {
      if (planes.at(plane) == OwnedPlane(reference.read(request.wanted[plane]))) continue;
      fail("'{}' of frame {} differs from the CPU's", request.wanted[plane], frame.index);
    }
  }
}

std::string problem_of(const cuda::Device& device) {
  if (!device.problem.empty()) return device.problem;
  try {
    self_test([&] { return cuda::make_backend(device); });
    return {};
  } catch (const Error& error) {
    return fmt::format("{} failed its self-test: {}", device.name, error.what());
  }
}

}  // namespace depthscope
