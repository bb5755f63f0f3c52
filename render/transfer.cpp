#include "render/transfer.h"

#include "core/owned_plane.h"

namespace depthscope::render {
namespace {

VkBufferImageCopy region(const Rect& part, size_t offset) {
  return {.bufferOffset = offset,
          .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
          .imageOffset = {part.x, part.y, 0},
          .imageExtent = {static_cast<uint32_t>(part.size.width),
                          static_cast<uint32_t>(part.size.height), 1}};
}

}  // namespace

void barrier(VkCommandBuffer commands, const Image& image, const ImageUse& before,
             const ImageUse& after) {
  const VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = before.access,
                                    .dstAccessMask = after.access,
                                    .oldLayout = before.layout,
                                    .newLayout = after.layout,
                                    .srcQueueFamilyIndex = before.queue_family,
                                    .dstQueueFamilyIndex = after.queue_family,
                                    .image = image.handle(),
                                    .subresourceRange = whole_image};
  vkCmdPipelineBarrier(commands, before.stages, after.stages, 0, 0, nullptr, 0, nullptr, 1,
                       &change);
}

void stage_plane(const Device& device, const PlaneView& pixels, HostBuffer& staging) {
  const size_t bytes = pixels.row_bytes() * pixels.rows();
  if (staging.bytes() != bytes) staging = {device, bytes, VK_BUFFER_USAGE_TRANSFER_SRC_BIT};
  copy_pixels(pixels, {pixels.kind, pixels.size, staging.data(), pixels.row_bytes()});
}

void upload(VkCommandBuffer commands, const HostBuffer& from, const Image& to) {
  const VkBufferImageCopy all = region({0, 0, to.size()}, 0);
  barrier(commands, to, use::discarded, use::copied_to);
  vkCmdCopyBufferToImage(commands, from.handle(), to.handle(), use::copied_to.layout, 1, &all);
  barrier(commands, to, use::copied_to, use::read);
}

void download(VkCommandBuffer commands, const Image& from, const Rect& part, const HostBuffer& to,
              size_t offset) {
  const VkBufferImageCopy copy = region(part, offset);
  constexpr ImageUse copied_from{VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT,
                                 VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
  barrier(commands, from, use::read, copied_from);
  vkCmdCopyImageToBuffer(commands, from.handle(), copied_from.layout, to.handle(), 1, &copy);
  barrier(commands, from, copied_from, use::read);
  const VkMemoryBarrier to_host{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       &to_host, 0, nullptr, 0, nullptr);
}

}  // namespace depthscope::render
