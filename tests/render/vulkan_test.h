#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

#include "render/queue.h"

namespace depthscope::testing {

inline render::Instance validated_instance() {
  setenv("DEPTHSCOPE_VALIDATE", "1", 1);
  return render::Instance();
}

// With DEPTHSCOPE_AS_GPU set, a software device is sent down the paths that a real one takes.
inline render::DeviceInfo described(render::DeviceInfo device) {
  if (std::getenv("DEPTHSCOPE_AS_GPU") != nullptr)
    device.type = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  return device;
}

// A device under the validation layers. A test fails when they have anything to say.
class VulkanTest : public ::testing::Test {
 protected:
  void TearDown() override {
    queue.drain();
    EXPECT_EQ(render::validation_message_count(), expected_messages);
  }

  int expected_messages = render::validation_message_count();
  render::Instance instance = validated_instance();
  render::Device device{described(render::usable_devices(instance).at(0))};
  render::Queue queue{device};
};

}  // namespace depthscope::testing
