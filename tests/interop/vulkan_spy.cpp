#include "tests/interop/vulkan_spy.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "core/error.h"
#include "core/portable.h"
#include "render/device.h"
#include "tests/cuda_shim/exports.h"

namespace depthscope::shim {
namespace {

struct Timeline;
// A value of each of some timelines.
using Marks = std::map<const Timeline*, uint64_t>;

bool reaches_any(const Marks& waits, const Marks& signals) {
  return std::ranges::any_of(signals, [&](const auto& signal) {
    return waits.contains(signal.first) && waits.at(signal.first) >= signal.second;
  });
}

struct Image : ImageExport {
  ~Image() override {
    if (mapping != nullptr) munmap(mapping, mapped_bytes);
  }

  void* mapping = nullptr;
  size_t mapped_bytes = 0;
  bool is_released = false;
  Marks released_at;  // what the releasing submit signalled
  bool has_unsignalled_writes = false;
  Marks written_at;  // the first signal after CUDA's last write
};

enum class Use { acquire, release, other };

struct Books {
  std::map<VkImage, std::shared_ptr<Image>> images;
  std::map<VkDeviceMemory, std::shared_ptr<Image>> memories;
  std::map<VkSemaphore, std::shared_ptr<Timeline>> timelines;
  std::map<VkCommandBuffer, std::vector<std::pair<std::shared_ptr<Image>, Use>>> recorded;
  Marks cuda_has_waited_for;
} books;

struct Timeline : TimelineExport {
  void wait(uint64_t value) override {
    const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                   .semaphoreCount = 1,
                                   .pSemaphores = &handle,
                                   .pValues = &value};
    require(vkWaitSemaphores(device, &info, 60'000'000'000) == VK_SUCCESS, "a wait never ended");
    books.cuda_has_waited_for[this] = std::max(books.cuda_has_waited_for[this], value);
  }

  void signal(uint64_t value) override {
    for (const auto& [key, image] : books.images) {
      if (std::exchange(image->has_unsignalled_writes, false)) image->written_at = {{this, value}};
    }
    const VkSemaphoreSignalInfo info{
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, .semaphore = handle, .value = value};
    vkSignalSemaphore(device, &info);
  }

  VkDevice device = VK_NULL_HANDLE;
  VkSemaphore handle = VK_NULL_HANDLE;
};

template <auto& Function>
std::remove_reference_t<decltype(Function)> real = nullptr;

template <auto& Function>
void replace(std::remove_reference_t<decltype(Function)> with) {
  real<Function> = std::exchange(Function, with);
}

template <class T>
const T* chained(const void* next, VkStructureType type) {
  const auto* link = static_cast<const VkBaseInStructure*>(next);
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<const T*>(link);
}

// Timelines that can be exported.

VkResult list_extensions(VkPhysicalDevice physical, const char* layer, uint32_t* count,
                         VkExtensionProperties* list) {
  auto all = render::enumerate<VkExtensionProperties>(real<vkEnumerateDeviceExtensionProperties>,
                                                      physical, layer);
  all.push_back({VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME, 1});
  *count = all.size();
  if (list != nullptr) std::ranges::copy(all, list);
  return VK_SUCCESS;
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* asked,
                       const VkAllocationCallbacks* allocator, VkDevice* device) {
  std::vector<const char*> names(asked->ppEnabledExtensionNames,
                                 asked->ppEnabledExtensionNames + asked->enabledExtensionCount);
  const size_t dropped = std::erase_if(names, [](std::string_view name) {
    return name == VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME;
  });
  query([&] { require(dropped == 1, "a device without the extension for semaphores"); });
  VkDeviceCreateInfo info = *asked;
  info.enabledExtensionCount = names.size();
  info.ppEnabledExtensionNames = names.data();
  return real<vkCreateDevice>(physical, &info, allocator, device);
}

const VkSemaphoreTypeCreateInfo* type_in(const void* next) {
  return chained<VkSemaphoreTypeCreateInfo>(next, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
}

void describe_semaphores(VkPhysicalDevice /*physical*/,
                         const VkPhysicalDeviceExternalSemaphoreInfo* question,
                         VkExternalSemaphoreProperties* answer) {
  const bool is_about_timelines = type_in(question->pNext) != nullptr;
  answer->externalSemaphoreFeatures =
      is_about_timelines ? VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT : 0;
}

VkResult create_semaphore(VkDevice device, const VkSemaphoreCreateInfo* asked,
                          const VkAllocationCallbacks* allocator, VkSemaphore* semaphore) {
  if (!chained<void>(asked->pNext, VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO)) {
    return real<vkCreateSemaphore>(device, asked, allocator, semaphore);
  }
  VkSemaphoreTypeCreateInfo type = *type_in(asked->pNext);
  type.pNext = nullptr;
  const VkSemaphoreCreateInfo info{.sType = asked->sType, .pNext = &type};
  const VkResult result = real<vkCreateSemaphore>(device, &info, allocator, semaphore);
  query([&] {
    Timeline& timeline = *(books.timelines[*semaphore] = std::make_shared<Timeline>());
    timeline.device = device;
    timeline.handle = *semaphore;
  });
  return result;
}

VkResult export_semaphore(VkDevice /*device*/, const VkSemaphoreGetFdInfoKHR* info, int* fd) {
  *fd = memfd_create("timeline", 0);
  query([&] { offer(*fd, books.timelines.at(info->semaphore)); });
  return VK_SUCCESS;
}

void destroy_semaphore(VkDevice device, VkSemaphore semaphore,
                       const VkAllocationCallbacks* allocator) {
  query([&] {
    const auto entry = books.timelines.extract(semaphore);
    if (!entry) return;
    books.cuda_has_waited_for.erase(entry.mapped().get());
    require(entry.mapped()->live_imports == 0, "destroying a semaphore before CUDA's side of it");
  });
  real<vkDestroySemaphore>(device, semaphore, allocator);
}

// Images.

cudaChannelFormatDesc channels_of(VkFormat format) {
  if (format == VK_FORMAT_R8G8B8A8_UNORM) return {8, 8, 8, 8, cudaChannelFormatKindUnsigned};
  if (format == VK_FORMAT_R8_UNORM) return {8, 0, 0, 0, cudaChannelFormatKindUnsigned};
  require(format == VK_FORMAT_R32_SFLOAT, "an exported image of an unknown format");
  return {32, 0, 0, 0, cudaChannelFormatKindFloat};
}

VkResult create_image(VkDevice device, const VkImageCreateInfo* info,
                      const VkAllocationCallbacks* allocator, VkImage* handle) {
  const VkResult result = real<vkCreateImage>(device, info, allocator, handle);
  if (!chained<void>(info->pNext, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO)) {
    return result;
  }
  query([&] {
    Image& image = *(books.images[*handle] = std::make_shared<Image>());
    image.format = channels_of(info->format);
    image.is_color_attachment = (info->usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) != 0;
    const size_t bytes = texel_bytes(image.format);
    // lavapipe pads rows to a cache line.
    image.array = {.pitch = round_up(info->extent.width * bytes, size_t{64}),
                   .width = static_cast<int>(info->extent.width),
                   .height = static_cast<int>(info->extent.height),
                   .texel_bytes = bytes,
                   .claim_for_writing = [&image] {
                     image.has_unsignalled_writes = true;
                     return image.is_released &&
                            reaches_any(books.cuda_has_waited_for, image.released_at);
                   }};
  });
  return result;
}

VkResult allocate_memory(VkDevice device, const VkMemoryAllocateInfo* info,
                         const VkAllocationCallbacks* allocator, VkDeviceMemory* memory) {
  const VkResult result = real<vkAllocateMemory>(device, info, allocator, memory);
  if (!chained<void>(info->pNext, VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO)) return result;
  query([&] {
    const auto* dedicated = chained<VkMemoryDedicatedAllocateInfo>(
        info->pNext, VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO);
    require(dedicated != nullptr, "an exported allocation that is not dedicated");
    Image& image = *(books.memories[*memory] = books.images.at(dedicated->image));
    image.allocation_bytes = info->allocationSize;
    image.is_dedicated = true;
  });
  return result;
}

// lavapipe's file starts with its size and the offset of the texels.
VkResult export_memory(VkDevice device, const VkMemoryGetFdInfoKHR* info, int* fd) {
  const VkResult result = real<vkGetMemoryFdKHR>(device, info, fd);
  query([&] {
    const std::shared_ptr<Image> image = books.memories.at(info->memory);
    size_t header[2] = {};
    require(pread(*fd, header, sizeof header, 0) == sizeof header, "unreadable exported memory");
    image->mapped_bytes = header[0];
    image->mapping = mmap(nullptr, header[0], PROT_READ | PROT_WRITE, MAP_SHARED, *fd, 0);
    require(image->mapping != MAP_FAILED, "exported memory that cannot be mapped");
    image->array.texels = static_cast<std::byte*>(image->mapping) + header[1];
    offer(*fd, image);
  });
  return result;
}

void destroy_image(VkDevice device, VkImage image, const VkAllocationCallbacks* allocator) {
  query([&] {
    const auto entry = books.images.extract(image);
    if (!entry) return;
    std::erase_if(books.memories,
                  [&](const auto& bound) { return bound.second == entry.mapped(); });
    require(entry.mapped()->live_imports == 0, "destroying an image before CUDA's side of it");
  });
  real<vkDestroyImage>(device, image, allocator);
}

// Ownership.

void note(VkCommandBuffer commands, VkImage image, Use use) {
  if (books.images.contains(image)) books.recorded[commands].emplace_back(books.images[image], use);
}

Use use_of(const VkImageMemoryBarrier& barrier) {
  if (barrier.srcQueueFamilyIndex == VK_QUEUE_FAMILY_EXTERNAL) {
    require(barrier.oldLayout == VK_IMAGE_LAYOUT_GENERAL && barrier.srcAccessMask == 0,
            "an acquire from other than the GENERAL layout with no access");
    return Use::acquire;
  }
  if (barrier.dstQueueFamilyIndex != VK_QUEUE_FAMILY_EXTERNAL) return Use::other;
  require(barrier.newLayout == VK_IMAGE_LAYOUT_GENERAL && barrier.dstAccessMask == 0,
          "a release to other than the GENERAL layout with no access");
  return Use::release;
}

void record_barrier(VkCommandBuffer commands, VkPipelineStageFlags before,
                    VkPipelineStageFlags after, VkDependencyFlags flags, uint32_t memory_count,
                    const VkMemoryBarrier* memories, uint32_t buffer_count,
                    const VkBufferMemoryBarrier* buffers, uint32_t image_count,
                    const VkImageMemoryBarrier* images) {
  query([&] {
    for (const auto& barrier : std::span(images, image_count)) {
      note(commands, barrier.image, use_of(barrier));
    }
  });
  real<vkCmdPipelineBarrier>(commands, before, after, flags, memory_count, memories, buffer_count,
                             buffers, image_count, images);
}

void record_download(VkCommandBuffer commands, VkImage image, VkImageLayout layout, VkBuffer buffer,
                     uint32_t count, const VkBufferImageCopy* regions) {
  query([&] { note(commands, image, Use::other); });
  real<vkCmdCopyImageToBuffer>(commands, image, layout, buffer, count, regions);
}

// Those of `semaphores` that are exported.
Marks marks_of(std::span<const VkSemaphore> semaphores, const uint64_t* values) {
  Marks marks;
  for (size_t i = 0; i < semaphores.size(); ++i) {
    const auto found = books.timelines.find(semaphores[i]);
    if (found != books.timelines.end()) marks[found->second.get()] = values[i];
  }
  return marks;
}

void follow(const VkSubmitInfo& submit) {
  const auto& values = *chained<VkTimelineSemaphoreSubmitInfo>(
      submit.pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
  const Marks waits =
      marks_of({submit.pWaitSemaphores, submit.waitSemaphoreCount}, values.pWaitSemaphoreValues);
  const Marks signals = marks_of({submit.pSignalSemaphores, submit.signalSemaphoreCount},
                                 values.pSignalSemaphoreValues);
  for (const auto& [handle, timeline] : books.timelines) {
    const Timeline* key = timeline.get();
    require(!waits.contains(key) || waits.at(key) <= timeline->last_issued,
            "a wait that is issued before its signal");
    if (signals.contains(key)) timeline->last_issued = signals.at(key);
  }
  for (uint32_t i = 0; i < submit.waitSemaphoreCount; ++i) {
    require(!books.timelines.contains(submit.pWaitSemaphores[i]) ||
                submit.pWaitDstStageMask[i] == VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
            "a wait for CUDA at a narrower stage than ALL_COMMANDS");
  }
  for (const auto& [image, use] : std::exchange(books.recorded[*submit.pCommandBuffers], {})) {
    require(image->is_released == (use == Use::acquire),
            "Vulkan uses an image that it has not acquired, or acquires one twice");
    image->is_released = use == Use::release;
    if (use == Use::release) image->released_at = signals;
    if (use != Use::acquire) continue;
    require(!image->has_unsignalled_writes &&
                (image->written_at.empty() || reaches_any(waits, image->written_at)),
            "Vulkan acquires an image without waiting for CUDA's writes");
  }
}

VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo* submits, VkFence fence) {
  const std::scoped_lock lock(runtime_mutex());
  query([&] { std::for_each(submits, submits + count, follow); });
  return real<vkQueueSubmit>(queue, count, submits, fence);
}

}  // namespace

void spy_on(const render::Instance& instance) {
  const std::vector<render::DeviceInfo> devices = render::usable_devices(instance);
  const auto lavapipe =
      std::ranges::find(devices, VK_PHYSICAL_DEVICE_TYPE_CPU, &render::DeviceInfo::type);
  if (lavapipe == devices.end()) fail("these tests need lavapipe; install mesa-vulkan-drivers");
  settings().uuid = lavapipe->uuid;
  books = {};
  replace<vkEnumerateDeviceExtensionProperties>(list_extensions);
  replace<vkCreateDevice>(create_device);
  replace<vkGetPhysicalDeviceExternalSemaphoreProperties>(describe_semaphores);
  replace<vkCreateSemaphore>(create_semaphore);
  replace<vkGetSemaphoreFdKHR>(export_semaphore);
  replace<vkDestroySemaphore>(destroy_semaphore);
  replace<vkCreateImage>(create_image);
  replace<vkAllocateMemory>(allocate_memory);
  replace<vkGetMemoryFdKHR>(export_memory);
  replace<vkDestroyImage>(destroy_image);
  replace<vkCmdPipelineBarrier>(record_barrier);
  replace<vkCmdCopyImageToBuffer>(record_download);
  replace<vkQueueSubmit>(submit);
}

}  // namespace depthscope::shim
