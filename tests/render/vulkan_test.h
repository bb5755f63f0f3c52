#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

#include "render/queue.h"

namespace depthscope::testing {

inline render::Instance validated_instance() {
  setenv("DEPTHSCOPE_VALIDATE", "1", 1);
  return render::Instance();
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
  render::Device device{instance};
  render::Queue queue{device};
};

}  // namespace depthscope::testing
