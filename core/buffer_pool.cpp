#include "core/buffer_pool.h"

#include <algorithm>

namespace depthscope {

bool Allocation::is_lent() const {
  if (memory.use_count() > 1) return true;
  // Dropping a reference orders us after the last reader, which use_count() does not.
  std::shared_ptr(memory).reset();
  return false;
}

Allocation BufferPool::take(size_t bytes) {
  // The newest is the likeliest to be in the cache.
  const auto free = std::find_if(spares_.rbegin(), spares_.rend(), [&](const Spare& spare) {
    return spare.buffer.bytes == bytes && !spare.buffer.is_lent();
  });
  if (free == spares_.rend()) return {allocate_(bytes), bytes};
  Allocation taken = std::move(free->buffer);
  spares_.erase(std::next(free).base());
  return taken;
}

// One that is held this long becomes its holder's alone, so the list stays short however many are.
void BufferPool::sweep(int patience) {
  for (Spare& spare : spares_) ++spare.idle_sweeps;
  std::erase_if(spares_, [&](const Spare& spare) { return spare.idle_sweeps > patience; });
}

}  // namespace depthscope
