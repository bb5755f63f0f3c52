#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <type_traits>

namespace depthscope {

// Keys for caches that live no longer than the process.
class Hash {
 public:
  Hash& add_text(std::string_view text) {
    value_ = (value_ ^ std::hash<std::string_view>{}(text)) * 0x9E3779B97F4A7C15U;
    value_ ^= value_ >> 32;
    return *this;
  }
  // `T` must have no padding.
  template <class T>
    requires std::is_trivially_copyable_v<T>
  Hash& add(const T& item) {
    return add_text({reinterpret_cast<const char*>(&item), sizeof item});
  }
  [[nodiscard]] uint64_t value() const { return value_; }

 private:
  uint64_t value_ = 1;
};

}  // namespace depthscope
