// Runs the maths in core/passes as it stands. The loops are compiled for each instruction set, and
// the compiler vectorises those that it can.
#if defined(DEPTHSCOPE_CPU_EACH_PIXEL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DEPTHSCOPE_CPU_EACH_PIXEL_INL_H
#undef DEPTHSCOPE_CPU_EACH_PIXEL_INL_H
#else
#define DEPTHSCOPE_CPU_EACH_PIXEL_INL_H
#endif

#include <cstring>
#include "cpu/kernel.h"
#include "cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {

// An input of map_pixels that is one value for every pixel.
template <class T>
struct Constant {
  T value;
};

template <class T>
HWY_INLINE T* along_row(const View<T>& plane, int y) {
  return plane.row(y);
}
template <class T>
HWY_INLINE Constant<T> along_row(const T* value, int /*y*/) {
  return {*value};
}

template <class T>
HWY_INLINE T& pixel_of(T* row, ptrdiff_t x) {
  return row[x];
}
template <class T>
HWY_INLINE const T& pixel_of(const Constant<T>& row, ptrdiff_t /*x*/) {
  return row.value;
}
template <class T>
HWY_INLINE void set_pixel(T* at, T value) {
  *at = value;
}

// Colours move as words, or the compiler would shuffle each channel out and in again.
HWY_INLINE Rgba pixel_of(const Rgba* row, ptrdiff_t x) {
  uint32_t word;
  std::memcpy(&word, row + x, sizeof word);
  return {static_cast<uint8_t>(word), static_cast<uint8_t>(word >> 8U),
          static_cast<uint8_t>(word >> 16U), static_cast<uint8_t>(word >> 24U)};
}
HWY_INLINE void set_pixel(Rgba* at, Rgba color) {
  const uint32_t word = color.r | color.g << 8U | color.b << 16U | uint32_t{color.a} << 24U;
  std::memcpy(at, &word, sizeof word);
}

template <class T>
HWY_INLINE void fetch_run(const T* row, ptrdiff_t left) {
#pragma GCC unroll 4
  for (size_t at = 0; at < row_padding; at += 64 / sizeof(T)) fetch_ahead(row + left + at);
}
template <class T>
HWY_INLINE void fetch_run(const Constant<T>& /*row*/, ptrdiff_t /*left*/) {}

// A function of its own, as GCC keeps a simd loop's own structs in arrays that it cannot vectorise.
template <class Out, class Block, class... Rows>
HWY_INLINE void map_pixel(Out* out, ptrdiff_t x, const Block& block, const Rows&... rows) {
  set_pixel(out + x, block.apply(pixel_of(rows, x)...));
}

// It goes on into the padding, so that a row's end needs no scalar loop. `block` is a copy, which
// the compiler knows that no store changes.
template <class Out, class Block, class... Rows>
HWY_FLATTEN void map_row(Out* out, int width, const Block block, const Rows... rows) {
  for (ptrdiff_t left = 0; left < width; left += row_padding) {
    (fetch_run(rows, left), ...);
#pragma omp simd
    for (ptrdiff_t i = 0; i < row_padding; ++i) map_pixel(out, left + i, block, rows...);
  }
}

template <class Out, class Block, class... Inputs>
HWY_FLATTEN void each_in_row(Out* out, int width, int y, const Block block,
                             const Inputs... inputs) {
  for (int x = 0; x < width; ++x) out[x] = block.at(x, y, inputs...);
}

// The `loops` of a pass's compute function; see docs/adding-a-pass.md.
class PixelLoops {
 public:
  PixelLoops(const Call& call, Workspace& workspace) : out_(call.out), workspace_(workspace) {}

  void map_pixels(const auto& block, const auto&... inputs) const {
    const auto out = out_.as<decltype(block.apply(pixel_of(along_row(inputs, 0), 0)...))>();
    for_rows(out.height, [&](int y, int /*worker*/) HWY_ATTR {
      map_row(out.row(y), out.width, block, along_row(inputs, y)...);
    });
  }

  void each_pixel(const auto& block, const auto&... inputs) const {
    fill(out_.as<decltype(block.at(0, 0, inputs...))>(), block, inputs...);
  }

  [[nodiscard]] auto scratch_pixels(const auto& block, const auto&... inputs) const {
    using Out = decltype(block.at(0, 0, inputs...));
    const View<Out> plane = workspace_.take_plane<Out>(out_.size);
    fill(plane, block, inputs...);
    return View<const Out>{plane.data, plane.width, plane.height, plane.stride};
  }

 private:
  static void fill(const auto& out, const auto& block, const auto&... inputs) {
    for_rows(out.height, [&](int y, int /*worker*/) {
      each_in_row(out.row(y), out.width, y, block, inputs...);
    });
  }

  PlaneView out_;
  Workspace& workspace_;
};

}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
