#include "interop/screen_path.h"

#include "cpu/backend.h"
#include "engine/kernel_trust.h"
#include "engine/self_test.h"
#include "interop/host_handoff.h"
#include "interop/read_back.h"
#include "interop/shared_handoff.h"

namespace depthscope::interop {
namespace {

ScreenPath open_path(Way way, const render::Instance& instance,
                     const render::DeviceRequest& request) {
  constexpr const char* names[] = {"CUDA, zero-copy", "CUDA, copied through the host", "CPU"};
  ScreenPath path{render::open_device(instance, request), names[static_cast<int>(way)], "", way};
  path.make_backend = cpu::make_backend;
  path.make_handoff = [&device = *path.device, &queue = *path.queue](size_t cameras) {
    return make_host_handoff(device, queue, cameras);
  };
  return path;
}

ScreenPath because(ScreenPath path, std::string reason) {
  path.reason = std::move(reason);
  return path;
}

void share_images(ScreenPath& path, const cuda::Device& gpu) {
  path.make_handoff = [&device = *path.device, &queue = *path.queue, gpu](size_t cameras) {
    return make_shared_handoff(device, queue, gpu, cameras);
  };
}

// With a handoff of its own, so that nothing of it is ever on show.
void test_path(const ScreenPath& path) {
  const std::unique_ptr<Handoff> handoff = path.make_handoff(1);
  self_test(path.make_backend, handoff.get(),
            [&] { return read_back(*path.device, *path.queue, *handoff).planes; });
}

// Nothing, with the `problem` set, unless the way works.
std::optional<ScreenPath> try_cuda_way(Way way, const render::Instance& instance,
                                       render::DeviceRequest request, const cuda::Device& gpu,
                                       std::string& problem, bool& has_failed) {
  if (way == Way::zero_copy) {
    request.uuid = gpu.uuid;
    if (render::allowed_devices(instance, request).empty()) {
      problem = request.choice.empty()
                    ? fmt::format("Vulkan cannot draw {}with {}",
                                  request.surface ? "to the window " : "", gpu.name)
                    : fmt::format("--vulkan-device does not choose {}", gpu.name);
      return {};
    }
  }
  std::string stage;
  try {
    ScreenPath path = open_path(way, instance, request);
    stage = fmt::format("{} failed the {}self-test: ", gpu.name,
                        way == Way::zero_copy ? "zero-copy " : "");
    path.make_backend =
        trusting_backends(gpu, way == Way::zero_copy ? Outlet::surfaces_too : Outlet::planes);
    if (way == Way::zero_copy) {
      problem = why_not_shared(instance, *path.device, gpu);
      if (!problem.empty()) return {};
      share_images(path, gpu);
    }
    test_path(path);
    return path;
  } catch (const Error& error) {
    problem = stage + error.what();
    has_failed = true;
    return {};
  }
}

}  // namespace

ScreenPath choose_screen_path(const render::Instance& instance,
                              const render::DeviceRequest& drawing, BackendRequest request) {
  if (request == BackendRequest::cpu) {
    return because(open_path(Way::cpu, instance, drawing), "asked for with --backend cpu");
  }
  const cuda::Survey survey = cuda::survey_devices();
  std::string why_no_faster = survey.problem;
  bool has_failed = false;
  for (const Way way : {Way::zero_copy, Way::host_copy}) {
    std::string problem = why_no_faster;
    for (const cuda::Device& gpu : survey.devices) {
      if (!gpu.problem.empty()) continue;
      if (auto path = try_cuda_way(way, instance, drawing, gpu, problem, has_failed)) {
        path->has_failed_faster = has_failed;
        return because(std::move(*path),
                       way == Way::zero_copy ? gpu.name + " passed its self-test" : why_no_faster);
      }
    }
    why_no_faster = problem;
  }
  ScreenPath path = open_path(Way::cpu, instance, drawing);
  require_cpu_allowed(request, why_no_faster);
  return because(std::move(path), why_no_faster);
}

}  // namespace depthscope::interop
