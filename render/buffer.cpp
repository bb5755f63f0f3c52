#include "render/buffer.h"

namespace depthscope::render {

HostBuffer::HostBuffer(const Device& device, size_t bytes, VkBufferUsageFlags usage)
    : bytes_(bytes) {
  const VkBufferCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes, .usage = usage};
  buffer_ = make_owned(device.handle(), info, vkCreateBuffer, vkDestroyBuffer, "creating a buffer");

  VkMemoryRequirements requirements;
  vkGetBufferMemoryRequirements(device.handle(), handle(), &requirements);
  const bool is_read_back = (usage & VK_BUFFER_USAGE_TRANSFER_DST_BIT) != 0;
  memory_ = device.allocate(
      requirements, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
      is_read_back ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : 0);
  check(vkBindBufferMemory(device.handle(), handle(), memory_.get(), 0), "binding a buffer");

  void* mapped = nullptr;
  check(vkMapMemory(device.handle(), memory_.get(), 0, VK_WHOLE_SIZE, 0, &mapped),
        "mapping a buffer");
  data_ = static_cast<std::byte*>(mapped);
}

}  // namespace depthscope::render
