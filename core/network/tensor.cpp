#include "core/network/tensor.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace depthscope::onnx {
namespace {

// IEEE 754's 16-bit float. Scaling by 2^112 moves an exponent between its bias and a float's.
class Half {
 public:
  Half() = default;
  explicit Half(float value) {
    const float size = std::min(65504.0F, std::abs(value));
    const auto wide = std::bit_cast<uint32_t>(size * 0x1p-112F);
    const uint32_t to_even = (wide + 0xFFF + (wide >> 13 & 1)) >> 13;
    bits_ = static_cast<uint16_t>(to_even | (std::signbit(value) ? 0x8000 : 0));
  }
  explicit operator float() const {
    if ((bits_ & 0x7C00) == 0x7C00) return std::numeric_limits<float>::quiet_NaN();
    return std::bit_cast<float>((bits_ & 0x8000U) << 16 | (bits_ & 0x7FFFU) << 13) * 0x1p112F;
  }

 private:
  uint16_t bits_ = 0;
};

// Calls `use` with a value of the element's type, if it is one that we know.
template <class Use>
void with_element(Element element, const Use& use) {
  switch (element) {
    case Element::f32: return use(float{});
    case Element::u8:
    case Element::boolean: return use(uint8_t{});
    case Element::i8: return use(int8_t{});
    case Element::u16: return use(uint16_t{});
    case Element::i16: return use(int16_t{});
    case Element::i32: return use(int32_t{});
    case Element::i64: return use(int64_t{});
    case Element::f16: return use(Half{});
    case Element::f64: return use(double{});
    default: return;
  }
}

template <class T>
T as_element(float value) {
  if constexpr (std::is_integral_v<T>) {
    constexpr float limit = 1e9F;
    const auto whole = std::lrint(std::min(limit, std::max(-limit, value)));
    return static_cast<T>(
        std::clamp<int64_t>(whole, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
  } else {
    return static_cast<T>(value);
  }
}

}  // namespace

size_t element_bytes(Element element) {
  size_t bytes = 0;
  with_element(element, [&]<class T>(T) { bytes = sizeof(T); });
  return bytes;
}

size_t Tensor::count() const {
  size_t product = 1;
  for (const int64_t size : shape) product *= size;
  return product;
}

std::string Tensor::text() const {
  std::string sizes;
  for (const int64_t size : shape)
    sizes += (sizes.empty() ? "" : ", ") + (size < 0 ? "?" : std::to_string(size));
  return fmt::format("'{}' [{}]", name, sizes);
}

std::string tensors_text(std::span<const Tensor> tensors) {
  constexpr size_t most_named = 6;
  std::string text;
  for (const Tensor& tensor : tensors.first(std::min(tensors.size(), most_named)))
    text += (text.empty() ? "" : " and ") + tensor.text();
  if (tensors.size() > most_named) text += fmt::format(" and {} more", tensors.size() - most_named);
  return text.empty() ? "nothing" : text;
}

void store_elements(std::span<const float> values, Element element, void* stored) {
  if (element == Element::f32) {
    std::memcpy(stored, values.data(), values.size_bytes());
    return;
  }
  with_element(element, [&]<class T>(T) {
    std::ranges::transform(values, static_cast<T*>(stored),
                           [](float value) { return as_element<T>(value); });
  });
}

void load_elements(const void* stored, Element element, std::span<float> values) {
  if (element == Element::f32) {
    std::memcpy(values.data(), stored, values.size_bytes());
    return;
  }
  with_element(element, [&]<class T>(T) {
    std::ranges::transform(std::span(static_cast<const T*>(stored), values.size()), values.begin(),
                           [](T value) { return static_cast<float>(value); });
  });
}

}  // namespace depthscope::onnx
