#include "cpu/workspace.h"

#include <cstring>
#include <new>

namespace depthscope::cpu {

std::shared_ptr<std::byte> allocate_padded(size_t bytes) {
  constexpr size_t margin = 256;
  constexpr std::align_val_t alignment{margin};
  auto* start = static_cast<std::byte*>(::operator new(bytes + 2 * margin, alignment));
  std::memset(start, 0, bytes + 2 * margin);
  return {start + margin, [](std::byte* inner) { ::operator delete(inner - margin, alignment); }};
}

std::byte* Workspace::take_bytes(size_t bytes) {
  if (taken_ == blocks_.size()) blocks_.emplace_back();
  Block& block = blocks_[taken_++];
  if (block.bytes < bytes) {
    block = {};
    block = {allocate_padded(bytes), bytes};
  }
  return block.memory.get();
}

}  // namespace depthscope::cpu
