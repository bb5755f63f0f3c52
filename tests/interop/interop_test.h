#pragma once

#include "interop/screen_path.h"
#include "tests/cuda_shim/stand_in_test.h"
#include "tests/interop/vulkan_spy.h"
#include "tests/render/vulkan_test.h"

namespace depthscope::interop {

// lavapipe under the validation layers, joined to the stand-in. Both must have nothing to say.
class InteropTest : public shim::StandInTest {
 public:
  InteropTest() { shim::spy_on(instance); }
  ~InteropTest() override { EXPECT_EQ(render::validation_message_count(), messages_before_); }

 protected:
  ScreenPath choose(BackendRequest request = BackendRequest::automatic) {
    return choose_screen_path(instance, {}, request);
  }

  render::Instance instance = testing::validated_instance();

 private:
  int messages_before_ = render::validation_message_count();
};

}  // namespace depthscope::interop
