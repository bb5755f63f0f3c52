#pragma once

#include "core/rect.h"
#include "render/image.h"

// Barriers and copies, recorded outside a render pass.
namespace depthscope::render {

// One side of a barrier.
struct ImageUse {
  VkPipelineStageFlags stages = 0;
  VkAccessFlags access = 0;
  VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
  uint32_t queue_family = VK_QUEUE_FAMILY_IGNORED;
};

namespace use {
// Whatever came before, with contents that need not be kept.
inline constexpr ImageUse discarded{VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                                    VK_IMAGE_LAYOUT_UNDEFINED};
inline constexpr ImageUse copied_to{VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
                                    VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};
// Every way in which drawing reads an image.
inline constexpr ImageUse read{VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT |
                                   VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT |
                                   VK_PIPELINE_STAGE_TRANSFER_BIT,
                               VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT};
}  // namespace use

void barrier(VkCommandBuffer commands, const Image& image, const ImageUse& before,
             const ImageUse& after);

// Copies a host plane as tightly packed rows, replacing a buffer of any other size.
void stage_plane(const Device& device, const PlaneView& pixels, HostBuffer& staging);

// Replaces all of an image with tightly packed rows, and leaves it ready to be read.
void upload(VkCommandBuffer commands, const HostBuffer& from, const Image& to);

using depthscope::Rect;

// Copies part of a readable image as tightly packed rows, which the host may read once the
// submission is complete. `offset` is in bytes, and a multiple of 4.
void download(VkCommandBuffer commands, const Image& from, const Rect& part, const HostBuffer& to,
              size_t offset = 0);

}  // namespace depthscope::render
