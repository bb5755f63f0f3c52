#include "render/open_device.h"
#include "render/transfer.h"
#include "tests/support/error_text.h"
#include "vulkan_test.h"

namespace depthscope::render {
namespace {

using DeviceTest = testing::VulkanTest;

TEST_F(DeviceTest, IsChosenByAllOfItsUuid) {
  Uuid uuid = device.info().uuid;
  EXPECT_EQ(open_device(instance, {.uuid = uuid}).device->info().name, device.info().name);
  uuid.back() ^= 1;
  EXPECT_THROW(open_device(instance, {.uuid = uuid}), Error);
}

TEST_F(DeviceTest, RefusesAnImagePastItsLimit) {
  const Size size{8, device.info().max_image_side / 3 + 1};
  const std::string text =
      testing::error_text([&] { Image(device, plane_image_spec(Kind::tensor, size)); });
  EXPECT_NE(text.find("pixels a side"), std::string::npos) << text;
}

// The other tests' silence means something only if a real hazard breaks it.
TEST_F(DeviceTest, ValidationCatchesAMissingBarrier) {
  const Image image(device, plane_image_spec(Kind::depth, {4, 4}));
  VkCommandBuffer commands = queue.begin().commands();
  barrier(commands, image, use::discarded, use::copied_to);
  const VkClearColorValue zero{};
  vkCmdClearColorImage(commands, image.handle(), use::copied_to.layout, &zero, 1, &whole_image);
  ASSERT_EQ(validation_message_count(), expected_messages);

  vkCmdClearColorImage(commands, image.handle(), use::copied_to.layout, &zero, 1, &whole_image);
  queue.submit();
  queue.drain();
  ++expected_messages;
}

}  // namespace
}  // namespace depthscope::render
