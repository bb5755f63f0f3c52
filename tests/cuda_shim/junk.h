#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <new>

namespace depthscope::shim {

// As a float it is about 5e7, and as a byte neither 0 nor 255: wrong in any sum or mask.
inline constexpr int junk_byte = 0x4c;

// Memory of an exact size, so that AddressSanitizer sees any step past it, and never zero by luck.
class Junk {
 public:
  explicit Junk(size_t bytes) : memory_(::operator new(bytes, alignment)), bytes_(bytes) {
    refill();
  }

  void refill() { std::memset(memory_.get(), junk_byte, bytes_); }
  [[nodiscard]] std::byte* data() const { return static_cast<std::byte*>(memory_.get()); }
  [[nodiscard]] size_t size() const { return bytes_; }

 private:
  static constexpr std::align_val_t alignment{256};
  struct Delete {
    void operator()(void* memory) const { ::operator delete(memory, alignment); }
  };

  std::unique_ptr<void, Delete> memory_;
  size_t bytes_;
};

}  // namespace depthscope::shim
