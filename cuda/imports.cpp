#include "cuda/imports.h"

#include <unistd.h>

#include "cuda/surface.h"

namespace depthscope::cuda {
namespace {

using ExternalMemory = Owned<cudaExternalMemory_t, cudaDestroyExternalMemory>;
using ExternalSemaphore = Owned<cudaExternalSemaphore_t, cudaDestroyExternalSemaphore>;
using MappedArray = Owned<cudaMipmappedArray_t, cudaFreeMipmappedArray>;

// The file descriptor is CUDA's once the import has succeeded, and must then never be closed.
template <class Handle, class Description>
Handle import(cudaError_t (*call)(Handle*, const Description*), int ordinal,
              const Description& description, const char* action) {
  Handle handle = nullptr;
  cudaError_t status = cudaSetDevice(ordinal);
  if (status == cudaSuccess) status = call(&handle, &description);
  if (status != cudaSuccess) close(description.handle.fd);
  check(status, action);
  return handle;
}

ExternalMemory import_memory(int ordinal, const ExportedImage& image) {
  cudaExternalMemoryHandleDesc description;
  zero(description);
  description.type = cudaExternalMemoryHandleTypeOpaqueFd;
  description.handle.fd = image.fd;
  description.size = image.allocation_bytes;
  description.flags = cudaExternalMemoryDedicated;
  return ExternalMemory(import(cudaImportExternalMemory, ordinal, description, "import an image"));
}

MappedArray map_array(const ExternalMemory& memory, const ExportedImage& image) {
  cudaExternalMemoryMipmappedArrayDesc description;
  zero(description);
  description.formatDesc = texel_format(image.kind);
  // The depth stays 0: Vulkan's 1 would describe a 3D array.
  description.extent.width = image.size.width;
  description.extent.height = row_count(image.kind, image.size);
  description.flags = cudaArraySurfaceLoadStore;
  description.numLevels = 1;
  cudaMipmappedArray_t array = nullptr;
  check(cudaExternalMemoryGetMappedMipmappedArray(&array, memory.get(), &description),
        "map an image");
  return MappedArray(array);
}

// It goes with the mipmapped array, and is not freed by itself.
cudaArray_t first_level(const MappedArray& array) {
  cudaArray_t level = nullptr;
  check(cudaGetMipmappedArrayLevel(&level, array.get(), 0), "map an image");
  return level;
}

class Image final : public ImportedImage {
 public:
  Image(int ordinal, const ExportedImage& image)
      : ordinal_(ordinal),
        memory_(import_memory(ordinal, image)),
        array_(map_array(memory_, image)),
        surface_(first_level(array_)) {}
  ~Image() override { static_cast<void>(cudaSetDevice(ordinal_)); }

  [[nodiscard]] uint64_t surface() const override { return surface_.handle(); }

 private:
  int ordinal_;
  ExternalMemory memory_;
  MappedArray array_;
  Surface surface_;
};

class Timeline final : public ImportedTimeline {
 public:
  Timeline(int ordinal, int fd) : ordinal_(ordinal) {
    cudaExternalSemaphoreHandleDesc description;
    zero(description);
    description.type = cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd;
    description.handle.fd = fd;
    semaphore_.reset(
        import(cudaImportExternalSemaphore, ordinal, description, "import a semaphore"));
  }
  ~Timeline() override { static_cast<void>(cudaSetDevice(ordinal_)); }

  void wait(cudaStream_t stream, uint64_t value) override {
    queue(cudaWaitExternalSemaphoresAsync, stream, value, "wait for the renderer");
  }
  void signal(cudaStream_t stream, uint64_t value) override {
    queue(cudaSignalExternalSemaphoresAsync, stream, value, "signal the renderer");
  }

 private:
  template <class Parameters>
  void queue(cudaError_t (*call)(const cudaExternalSemaphore_t*, const Parameters*, unsigned,
                                 cudaStream_t),
             cudaStream_t stream, uint64_t value, const char* action) {
    use_device(ordinal_);
    Parameters parameters;
    zero(parameters);
    parameters.params.fence.value = value;
    cudaExternalSemaphore_t semaphore = semaphore_.get();
    check(call(&semaphore, &parameters, 1, stream), action);
  }

  int ordinal_;
  ExternalSemaphore semaphore_;
};

}  // namespace

std::unique_ptr<ImportedImage> import_image(int device_ordinal, const ExportedImage& image) {
  return std::make_unique<Image>(device_ordinal, image);
}

std::unique_ptr<ImportedTimeline> import_timeline(int device_ordinal, int fd) {
  return std::make_unique<Timeline>(device_ordinal, fd);
}

}  // namespace depthscope::cuda
