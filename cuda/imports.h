#pragma once

#include <memory>

#include "core/plane.h"

struct CUstream_st;

// What a renderer has exported as opaque file descriptors, seen from CUDA.
namespace depthscope::cuda {

// A 2D image of one level in a plane's format, at offset 0 of a dedicated allocation, that is no
// colour attachment.
struct ExportedImage {
  int fd = -1;
  size_t allocation_bytes = 0;
  Kind kind = Kind::depth;
  Size size;  // of the plane
};

class ImportedImage {
 public:
  virtual ~ImportedImage() = default;
  [[nodiscard]] virtual uint64_t surface() const = 0;
};

// Destroy it only once its waits and signals are complete.
class ImportedTimeline {
 public:
  virtual ~ImportedTimeline() = default;
  // Both take their turn in the stream. The signal that ends a wait must already be submitted.
  virtual void wait(CUstream_st* stream, uint64_t value) = 0;
  virtual void signal(CUstream_st* stream, uint64_t value) = 0;
};

// Both take over the file descriptor, also when they throw.
std::unique_ptr<ImportedImage> import_image(int device_ordinal, const ExportedImage& image);
std::unique_ptr<ImportedTimeline> import_timeline(int device_ordinal, int fd);

}  // namespace depthscope::cuda
