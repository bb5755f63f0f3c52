#pragma once

#include <cstring>

#include "core/binding.h"
#include "cpu/workspace.h"

namespace depthscope::cpu {

class HostMemory final : public Memory {
 public:
  std::shared_ptr<std::byte> allocate(size_t bytes) override { return allocate_padded(bytes); }
  void clear(void* memory, size_t bytes) override { std::memset(memory, 0, bytes); }
  void upload(const PlaneView& host, const PlaneView& to) override { copy_pixels(host, to); }
  void download(const PlaneView& from, const PlaneView& host) override { copy_pixels(from, host); }
};

}  // namespace depthscope::cpu
