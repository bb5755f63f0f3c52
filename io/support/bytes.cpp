#include "io/support/bytes.h"

namespace depthscope {

Buffer::Buffer(size_t size) {
  if (size > max_block_bytes)
    fail("a block of {} bytes is past the limit of {} GiB", size, max_block_bytes >> 30);
  std::shared_ptr<std::byte[]> memory = std::make_unique_for_overwrite<std::byte[]>(size);
  data = memory.get();
  bytes = {data, size};
  owner = std::move(memory);
}

void fail_damaged(std::string_view cause) {
  fail("damaged or cut short ({}); use an intact copy", cause);
}

}  // namespace depthscope
