// The stand-in and the spy are only worth their silence if each broken rule ends it.

#include <unistd.h>

#include "checks/random_frames.h"
#include "cuda/backend.h"
#include "interop/shared_objects.h"
#include "render/transfer.h"
#include "tests/interop/interop_test.h"

namespace depthscope::interop {
namespace {

using Texts = std::vector<std::string>;
constexpr Size frame_size{21, 9};

// One image's handshake, step by step.
class Planted : public InteropTest {
 protected:
  Planted() {
    image.stage(OwnedPlane(Kind::depth, frame_size).view());
    draw(0);
  }
  ~Planted() override {
    queue.drain();
    backend->forget_surfaces();
  }

  void draw(uint64_t filled_value, bool acquires = true) {
    const render::HostBuffer pixels(device, 4 * frame_size.area(),
                                    VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    render::Submission& submission = queue.begin();
    submission.wait(filled.vulkan.handle(), filled_value);
    if (acquires) image.acquire(submission.commands());
    download(submission.commands(), image.vulkan(), {0, 0, frame_size}, pixels);
    if (acquires) image.release(submission.commands());
    submission.signal(drawn.vulkan.handle(), submission.serial());
    queue.submit();
    queue.drain();
  }

  Texts fill(uint64_t drawn_value, Size size = frame_size) {
    const Frame frame = random_frames({size, 1}).front();
    const auto plan = std::make_shared<const Plan>(make_plan({}, frame.shape(), {{"depth"}}));
    const cuda::SurfaceTarget target{plan->find("depth"), image.start_writing()};
    return violations_of([&] {
      backend->load(plan);
      drawn.cuda->wait(backend->stream(), drawn_value);
      backend->run_into(frame, {&target, 1});
      filled.cuda->signal(backend->stream(), 1);
      backend->finish();
    });
  }

  static Texts violations_of(const std::function<void()>& action) {
    bool has_failed = false;
    try {
      action();
    } catch (const cuda::Failure&) {
      has_failed = true;
    }
    const Texts violations = shim::take_violations();
    EXPECT_TRUE(!has_failed || !violations.empty());
    return violations;
  }

  // Imports a fresh image as `change` describes it.
  Texts import(const std::function<void(cuda::ExportedImage&)>& change, bool closes_fd = false) {
    const render::Image fresh(device, shared_image_spec(device, Kind::depth, frame_size));
    cuda::ExportedImage exported{fresh.export_fd(device), fresh.allocation_bytes(), Kind::depth,
                                 frame_size};
    change(exported);
    return violations_of([&] {
      const auto imported = cuda::import_image(0, exported);
      if (closes_fd) close(exported.fd);
    });
  }

  render::Device device{render::allowed_devices(instance, {.uuid = shim::settings().uuid}).at(0)};
  render::Queue queue{device};
  SharedTimeline filled{device, 0}, drawn{device, 0};
  SharedImage image{device, 0, Kind::depth, frame_size};
  std::unique_ptr<cuda::Backend> backend = cuda::make_backend(cuda::survey_devices().devices.at(0));
};

TEST_F(Planted, NothingIsSaidOfASoundHandshake) {
  EXPECT_EQ(fill(1), Texts{});
  EXPECT_EQ(violations_of([&] { draw(1); }), Texts{});
  EXPECT_EQ(import([](auto& /*image*/) {}), Texts{});
}

TEST_F(Planted, CudaRacesVulkan) {
  draw(0);
  EXPECT_EQ(fill(1), Texts{"a store to an image that Vulkan still owns"});
}

TEST_F(Planted, VulkanRacesCuda) {
  EXPECT_EQ(fill(1), Texts{});
  EXPECT_EQ(violations_of([&] { draw(0); }),
            Texts{"Vulkan acquires an image without waiting for CUDA's writes"});
}

TEST_F(Planted, AMissingAcquire) {
  EXPECT_EQ(violations_of([&] { draw(0, false); }),
            Texts{"Vulkan uses an image that it has not acquired, or acquires one twice"});
}

TEST_F(Planted, AWaitBeforeItsSignal) {
  EXPECT_EQ(fill(2), Texts{"a wait that is issued before its signal"});
}

TEST_F(Planted, AWritePastTheImage) {
  EXPECT_EQ(fill(1, {frame_size.width + 1, frame_size.height}),
            Texts{"a surface store out of bounds"});
}

TEST_F(Planted, WrongImports) {
  EXPECT_EQ(import([](auto& exported) { exported.allocation_bytes = 4 * frame_size.area(); }),
            Texts{"an import whose size is not the allocation's"});
  EXPECT_EQ(import([](auto& exported) { exported.kind = Kind::color; }),
            Texts{"a mapping whose format is not the image's"});
  EXPECT_EQ(import([](auto& exported) { exported.size.width *= 4; }),
            Texts{"a mapping whose extent is not the image's, with depth 0"});
  EXPECT_EQ(import([](auto& /*image*/) {}, true), Texts{"an imported file descriptor was closed"});
}

}  // namespace
}  // namespace depthscope::interop
