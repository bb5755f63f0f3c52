#include "render/image.h"

#include "core/error.h"

namespace depthscope::render {
namespace {

constexpr auto opaque_fd = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;

Owned<VkImage> make_image(const Device& device, const ImageSpec& spec) {
  const int limit = device.info().max_image_side;
  if (spec.size.width > limit || spec.size.height > limit) {
    fail("an image of {}x{} is past the {} pixels a side that {} can draw; use a smaller size",
         spec.size.width, spec.size.height, limit, device.info().name);
  }
  const VkExternalMemoryImageCreateInfo external{
      .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO, .handleTypes = opaque_fd};
  const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .pNext = spec.is_exported ? &external : nullptr,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = spec.format,
                               .extent = {static_cast<uint32_t>(spec.size.width),
                                          static_cast<uint32_t>(spec.size.height), 1},
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .tiling = VK_IMAGE_TILING_OPTIMAL,
                               .usage = spec.usage,
                               .initialLayout = VK_IMAGE_LAYOUT_UNDEFINED};
  return make_owned(device.handle(), info, vkCreateImage, vkDestroyImage, "creating an image");
}

}  // namespace

ImageSpec plane_image_spec(Kind kind, Size size) {
  ImageSpec spec{{size.width, row_count(kind, size)},
                 kind == Kind::color ? VK_FORMAT_R8G8B8A8_UNORM : VK_FORMAT_R32_SFLOAT,
                 VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                     VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  if (kind == Kind::mask) spec.format = VK_FORMAT_R8_UNORM;
  return spec;
}

bool can_export(const Device& device, const ImageSpec& spec) {
  if (!device.info().has_memory_fd) return false;
  const VkPhysicalDeviceExternalImageFormatInfo external{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO,
      .handleType = opaque_fd};
  const VkPhysicalDeviceImageFormatInfo2 question{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
      .pNext = &external,
      .format = spec.format,
      .type = VK_IMAGE_TYPE_2D,
      .tiling = VK_IMAGE_TILING_OPTIMAL,
      .usage = spec.usage};
  VkExternalImageFormatProperties abilities{.sType =
                                                VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES};
  VkImageFormatProperties2 answer{.sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2,
                                  .pNext = &abilities};
  const VkResult result =
      vkGetPhysicalDeviceImageFormatProperties2(device.info().physical, &question, &answer);
  return result == VK_SUCCESS && (abilities.externalMemoryProperties.externalMemoryFeatures &
                                  VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT) != 0;
}

Image::Image(const Device& device, const ImageSpec& spec)
    : spec_(spec), image_(make_image(device, spec)) {
  VkMemoryRequirements requirements;
  vkGetImageMemoryRequirements(device.handle(), handle(), &requirements);
  const VkExportMemoryAllocateInfo exported{.sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                            .handleTypes = opaque_fd};
  const VkMemoryDedicatedAllocateInfo dedicated{
      .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
      .pNext = spec.is_exported ? &exported : nullptr,
      .image = handle()};
  memory_ = device.allocate(requirements, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0, &dedicated);
  allocation_bytes_ = requirements.size;
  check(vkBindImageMemory(device.handle(), handle(), memory(), 0), "binding an image");
  view_ = make_image_view(device, handle(), spec.format);
}

int Image::export_fd(const Device& device) const {
  const VkMemoryGetFdInfoKHR info{.sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
                                  .memory = memory(),
                                  .handleType = opaque_fd};
  int fd = -1;
  check(vkGetMemoryFdKHR(device.handle(), &info, &fd), "exporting an image");
  return fd;
}

Owned<VkImageView> make_image_view(const Device& device, VkImage image, VkFormat format) {
  const VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = image,
                                   .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                   .format = format,
                                   .subresourceRange = whole_image};
  return make_owned(device.handle(), info, vkCreateImageView, vkDestroyImageView,
                    "creating an image view");
}

}  // namespace depthscope::render
