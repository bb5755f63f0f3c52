// External memory and semaphores.

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

#include "tests/cuda_shim/exports.h"

namespace depthscope::shim {
namespace {

std::map<int, std::shared_ptr<Export>> offers;

ino_t file_behind(int fd) {
  struct stat status{};
  return fstat(fd, &status) == 0 ? status.st_ino : 0;
}

template <class T>
std::shared_ptr<T> offered(int fd) {
  const auto found = offers.find(fd);
  auto exported = found == offers.end() ? nullptr : std::dynamic_pointer_cast<T>(found->second);
  require(exported && file_behind(fd) != 0, "an import of what was not exported");
  return exported;
}

// Owns the file descriptor, as CUDA does.
template <class T>
struct Import {
  explicit Import(int taken) : exported(offered<T>(taken)), fd(taken), file(file_behind(taken)) {
    offers.erase(fd);
    ++exported->live_imports;
    ++tally().live_objects;
  }

  void end() {
    --exported->live_imports;
    require(file_behind(fd) == file && close(fd) == 0, "an imported file descriptor was closed");
  }

  std::shared_ptr<T> exported;
  int fd;
  ino_t file;
  std::shared_ptr<int> in_use = std::make_shared<int>();  // mappings and queued work hold copies
};

// Whether every byte is zero, once the fields that have a meaning are cleared.
template <class T, class Clear>
void require_zeroed(const T& given, const Clear& clear_fields) {
  T rest;
  std::memcpy(&rest, &given, sizeof rest);
  clear_fields(rest);
  const auto* bytes = reinterpret_cast<const char*>(&rest);
  require(std::count(bytes, bytes + sizeof rest, 0) == sizeof rest, "a descriptor is not zeroed");
}

template <class Parameters>
uint64_t fence_value(const Parameters& parameters, unsigned count) {
  require(count == 1, "other than one semaphore");
  require_zeroed(parameters, [](Parameters& rest) { rest.params.fence.value = 0; });
  return parameters.params.fence.value;
}

}  // namespace

void offer(int fd, std::shared_ptr<Export> exported) { offers[fd] = std::move(exported); }

}  // namespace depthscope::shim

using namespace depthscope::shim;

// NOLINTBEGIN(readability-identifier-naming)
struct CUexternalMemory_st : Import<ImageExport> {
  using Import::Import;
};
struct CUexternalSemaphore_st : Import<TimelineExport> {
  using Import::Import;
};
struct cudaMipmappedArray {
  cudaArray level;
  std::shared_ptr<int> memory_in_use;
};
// NOLINTEND(readability-identifier-naming)

cudaError_t cudaImportExternalMemory(cudaExternalMemory_t* memory,
                                     const cudaExternalMemoryHandleDesc* description) {
  if (settings().refuses_images) return cudaErrorOperatingSystem;
  return call([&] {
    require(description->type == cudaExternalMemoryHandleTypeOpaqueFd, "memory that is no fd");
    const auto image = offered<ImageExport>(description->handle.fd);
    require(description->size == image->allocation_bytes,
            "an import whose size is not the allocation's");
    require(description->flags == (image->is_dedicated ? cudaExternalMemoryDedicated : 0),
            "an import that is dedicated unlike the allocation");
    require_zeroed(*description, [](auto& rest) {
      rest.type = {};
      rest.size = rest.flags = rest.handle.fd = 0;
    });
    *memory = new CUexternalMemory_st(description->handle.fd);
  });
}

cudaError_t cudaDestroyExternalMemory(cudaExternalMemory_t memory) {
  return release([&] {
    const std::unique_ptr<CUexternalMemory_st> owned(memory);
    memory->end();
    require(memory->in_use.use_count() == 1, "destroying imported memory before its mapping");
  });
}

cudaError_t cudaExternalMemoryGetMappedMipmappedArray(
    cudaMipmappedArray_t* array, cudaExternalMemory_t memory,
    const cudaExternalMemoryMipmappedArrayDesc* description) {
  return call([&] {
    const ImageExport& image = *memory->exported;
    const cudaExtent& extent = description->extent;
    require(std::cmp_equal(extent.width, image.array.width) &&
                std::cmp_equal(extent.height, image.array.height) && extent.depth == 0,
            "a mapping whose extent is not the image's, with depth 0");
    require(std::memcmp(&description->formatDesc, &image.format, sizeof image.format) == 0,
            "a mapping whose format is not the image's");
    require(description->offset == 0 && description->numLevels == 1,
            "a mapping of other than one level at offset 0");
    require(((description->flags & cudaArrayColorAttachment) != 0) == image.is_color_attachment,
            "a mapping that is a colour attachment unlike the image");
    require_zeroed(*description, [](auto& rest) {
      rest.formatDesc = {};
      rest.extent = {};
      rest.flags = rest.numLevels = 0;
    });
    *array = new cudaMipmappedArray{image.array, memory->in_use};
    (*array)->level.allows_surfaces = (description->flags & cudaArraySurfaceLoadStore) != 0;
    ++tally().allocations;
    ++tally().live_objects;
  });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* level, cudaMipmappedArray_const_t array,
                                       unsigned index) {
  return call([&] {
    require(index == 0, "a level that does not exist");
    *level = const_cast<cudaArray_t>(&array->level);
  });
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t array) {
  return release([&] {
    require(array->level.surface_count == 0, "freeing an array before its surface");
    delete array;
  });
}

cudaError_t cudaImportExternalSemaphore(cudaExternalSemaphore_t* semaphore,
                                        const cudaExternalSemaphoreHandleDesc* description) {
  return call([&] {
    require(settings().imports_timelines &&
                description->type == cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd,
            "a timeline imported as something else, or by a GPU that cannot");
    require_zeroed(*description, [](auto& rest) {
      rest.type = {};
      rest.handle.fd = 0;
    });
    *semaphore = new CUexternalSemaphore_st(description->handle.fd);
  });
}

cudaError_t cudaDestroyExternalSemaphore(cudaExternalSemaphore_t semaphore) {
  return release([&] {
    const std::unique_ptr<CUexternalSemaphore_st> owned(semaphore);
    semaphore->end();
    require(semaphore->in_use.use_count() == 1, "destroying a semaphore that a stream still needs");
  });
}

cudaError_t cudaWaitExternalSemaphoresAsync(const cudaExternalSemaphore_t* semaphores,
                                            const cudaExternalSemaphoreWaitParams* parameters,
                                            unsigned count, cudaStream_t stream) {
  return call([&] {
    const uint64_t value = fence_value(*parameters, count);
    const Import<TimelineExport>& import = **semaphores;
    require(value <= import.exported->last_issued, "a wait that is issued before its signal");
    enqueue(stream, [import, value] { import.exported->wait(value); });
  });
}

cudaError_t cudaSignalExternalSemaphoresAsync(const cudaExternalSemaphore_t* semaphores,
                                              const cudaExternalSemaphoreSignalParams* parameters,
                                              unsigned count, cudaStream_t stream) {
  return call([&] {
    const uint64_t value = fence_value(*parameters, count);
    const Import<TimelineExport>& import = **semaphores;
    require(value > import.exported->last_issued, "a signal that does not raise its timeline");
    import.exported->last_issued = value;
    enqueue(stream, [import, value] { import.exported->signal(value); });
  });
}
