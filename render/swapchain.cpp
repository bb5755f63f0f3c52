#include "render/swapchain.h"

#include <algorithm>

namespace depthscope::render {
namespace {

// Planes hold sRGB levels already, so a format that would encode them again is the last resort.
VkSurfaceFormatKHR choose_format(const Device& device, VkSurfaceKHR surface) {
  const auto formats = enumerate<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR,
                                                     device.info().physical, surface);
  if (formats.empty()) check(VK_ERROR_SURFACE_LOST_KHR, "opening the window");
  const auto plain = std::ranges::find_if(formats, [](const VkSurfaceFormatKHR& each) {
    return each.format == VK_FORMAT_B8G8R8A8_UNORM || each.format == VK_FORMAT_R8G8B8A8_UNORM;
  });
  return plain != formats.end() ? *plain : formats.front();
}

// FIFO shows a frame only after those before it, and on Wayland waits for as long as the window is
// hidden. Every Wayland driver has MAILBOX, which never waits.
VkPresentModeKHR choose_mode(const Device& device, VkSurfaceKHR surface) {
  const auto modes = enumerate<VkPresentModeKHR>(vkGetPhysicalDeviceSurfacePresentModesKHR,
                                                 device.info().physical, surface);
  const bool has_mailbox = std::ranges::count(modes, VK_PRESENT_MODE_MAILBOX_KHR) > 0;
  return has_mailbox ? VK_PRESENT_MODE_MAILBOX_KHR : VK_PRESENT_MODE_FIFO_KHR;
}

VkExtent2D choose_extent(const VkSurfaceCapabilitiesKHR& surface, Size window) {
  if (surface.currentExtent.width != UINT32_MAX) return surface.currentExtent;
  const VkExtent2D least = surface.minImageExtent, most = surface.maxImageExtent;
  return {std::clamp<uint32_t>(window.width, least.width, most.width),
          std::clamp<uint32_t>(window.height, least.height, most.height)};
}

}  // namespace

Swapchain::Swapchain(const Device& device, Queue& queue, VkSurfaceKHR surface, Size window_size)
    : device_(device),
      queue_(queue),
      surface_(surface),
      format_(choose_format(device, surface)),
      pass_(device, format_.format, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR) {
  for (auto& semaphore : acquired_) semaphore = make_binary_semaphore(device);
  rebuild(window_size);
}

void Swapchain::rebuild(Size window_size) {
  queue_.drain();
  targets_.clear();
  built_for_.reset();
  VkSurfaceCapabilitiesKHR surface;
  check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device_.info().physical, surface_, &surface),
        "measuring the window");
  const VkExtent2D extent = choose_extent(surface, window_size);
  if (extent.width == 0 || extent.height == 0) return;

  const uint32_t most = surface.maxImageCount == 0 ? UINT32_MAX : surface.maxImageCount;
  // The lowest bit is the opaque mode, wherever that is supported.
  const uint32_t alpha = surface.supportedCompositeAlpha & -surface.supportedCompositeAlpha;
  const VkSwapchainCreateInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
      .surface = surface_,
      .minImageCount = std::clamp(3U, surface.minImageCount, most),
      .imageFormat = format_.format,
      .imageColorSpace = format_.colorSpace,
      .imageExtent = extent,
      .imageArrayLayers = 1,
      .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
      .preTransform = surface.currentTransform,
      .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(alpha),
      .presentMode = choose_mode(device_, surface_),
      .clipped = device_.info().is_cpu() ? VK_FALSE : VK_TRUE,
      .oldSwapchain = swapchain_.get()};
  swapchain_ = make_owned(device_.handle(), info, vkCreateSwapchainKHR, vkDestroySwapchainKHR,
                          "creating the window's images");

  const Size size{static_cast<int>(extent.width), static_cast<int>(extent.height)};
  for (VkImage image :
       enumerate<VkImage>(vkGetSwapchainImagesKHR, device_.handle(), swapchain_.get())) {
    Owned<VkImageView> view = make_image_view(device_, image, format_.format);
    Canvas canvas(device_, pass_, view.get(), size);
    targets_.push_back({std::move(view), std::move(canvas), make_binary_semaphore(device_)});
  }
  built_for_ = window_size;
}

const Canvas* Swapchain::acquire(Submission& submission, Size window_size) {
  queue_.take_back();
  if (built_for_ != window_size) rebuild(window_size);
  if (!built_for_) return nullptr;

  constexpr uint64_t patience_ns = 100'000'000;
  VkSemaphore acquired = acquired_[submission.lane()].get();
  const VkResult result = vkAcquireNextImageKHR(device_.handle(), swapchain_.get(), patience_ns,
                                                acquired, VK_NULL_HANDLE, &current_);
  if (result == VK_ERROR_OUT_OF_DATE_KHR) built_for_.reset();
  // Older Mesa on Wayland says NOT_READY for a timeout.
  if (result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_TIMEOUT || result == VK_NOT_READY)
    return nullptr;
  check(result, "taking the window's next image");
  submission.wait(acquired, 0, VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT);
  submission.signal(targets_[current_].drawn.get(), 0);
  return &targets_[current_].canvas;
}

TileDigests Swapchain::exchange_contents(const TileDigests& next) {
  return device_.info().is_cpu() ? std::exchange(targets_[current_].contents, next) : TileDigests();
}

void Swapchain::forget_contents() {
  for (Target& target : targets_) target.contents = {};
}

bool Swapchain::submit_and_present(bool more_follow) {
  queue_.submit();
  if (!more_follow || !device_.info().is_cpu()) return present();
  queue_.lend([this] { present(); });
  return true;
}

bool Swapchain::present() {
  VkSemaphore drawn = targets_[current_].drawn.get();
  VkSwapchainKHR swapchain = swapchain_.get();
  const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                              .waitSemaphoreCount = 1,
                              .pWaitSemaphores = &drawn,
                              .swapchainCount = 1,
                              .pSwapchains = &swapchain,
                              .pImageIndices = &current_};
  const VkResult result = vkQueuePresentKHR(queue_.handle(), &info);
  if (result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR) built_for_.reset();
  if (result == VK_ERROR_OUT_OF_DATE_KHR) return false;
  check(result, "showing a frame");
  return true;
}

}  // namespace depthscope::render
