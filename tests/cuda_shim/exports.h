#pragma once

#include <memory>

#include "tests/cuda_shim/surfaces.h"

// What a renderer has exported, as the stand-in needs to know it in order to judge an import.
namespace depthscope::shim {

struct Export {
  virtual ~Export() = default;
  int live_imports = 0;
};

struct ImageExport : Export {
  size_t allocation_bytes = 0;
  bool is_dedicated = false;
  bool is_color_attachment = false;
  cudaChannelFormatDesc format{};
  cudaArray array;
};

struct TimelineExport : Export {
  uint64_t last_issued = 0;  // the highest signal that either side has submitted

  // Called when a stream gets there.
  virtual void wait(uint64_t value) = 0;
  virtual void signal(uint64_t value) = 0;
};

// Lets `fd` be imported, once.
void offer(int fd, std::shared_ptr<Export> exported);

}  // namespace depthscope::shim
