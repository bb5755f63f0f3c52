#pragma once

#include <cstddef>
#include <cstdint>

#include "core/portable.h"

namespace depthscope {

// Images past these limits are refused before anything is allocated.
inline constexpr int max_image_side = 16384;

struct Size {
  int width = 0;
  int height = 0;

  [[nodiscard]] DS_PIXEL size_t area() const { return static_cast<size_t>(width) * height; }
  bool operator==(const Size&) const = default;
};

struct alignas(4) Rgba {
  uint8_t r, g, b, a;
  bool operator==(const Rgba&) const = default;
};

enum class Kind {
  color,   // Rgba, alpha 255
  depth,   // float metres along the optical axis; 0 is no reading
  mask,    // uint8_t; inside from 128 up
  field,   // float
  tensor,  // float, three planes stacked, so 3 * height rows
};

const char* kind_name(Kind kind);
constexpr size_t pixel_bytes(Kind kind) { return kind == Kind::mask ? 1 : 4; }
constexpr int row_count(Kind kind, Size size) {
  return kind == Kind::tensor ? 3 * size.height : size.height;
}

// A backend pads its rows to this many pixels, so that kernels move whole vectors. What the
// padding holds is unspecified.
inline constexpr int row_padding = 64;
constexpr size_t padded_pitch(Kind kind, Size size) {
  return round_up(size.width, row_padding) * pixel_bytes(kind);
}

// Typed pixels that someone else owns, in host or device memory.
template <class T>
struct View {
  T* data = nullptr;
  int width = 0;
  int height = 0;
  int stride = 0;  // in elements

  [[nodiscard]] DS_PIXEL T* row(int y) const { return data + static_cast<ptrdiff_t>(y) * stride; }
  [[nodiscard]] DS_PIXEL T& at(int x, int y) const { return row(y)[x]; }
  [[nodiscard]] DS_PIXEL bool contains(int x, int y) const {
    return x >= 0 && y >= 0 && x < width && y < height;
  }
};

// A plane of any kind that someone else owns. Null `data` means that it is absent.
struct PlaneView {
  Kind kind = Kind::depth;
  Size size;
  void* data = nullptr;
  size_t pitch = 0;  // in bytes

  explicit operator bool() const { return data != nullptr; }
  [[nodiscard]] int rows() const { return row_count(kind, size); }
  [[nodiscard]] size_t row_bytes() const { return size.width * pixel_bytes(kind); }
  [[nodiscard]] size_t bytes() const { return pitch * rows(); }
  [[nodiscard]] std::byte* row(int y) const { return static_cast<std::byte*>(data) + y * pitch; }

  template <class T>
  [[nodiscard]] View<T> as() const {
    return {static_cast<T*>(data), size.width, rows(), static_cast<int>(pitch / sizeof(T))};
  }
};

}  // namespace depthscope
