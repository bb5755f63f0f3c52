#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace depthscope::onnx {

// Numbered as in the ONNX format, which has others too.
enum class Element : int {
  none = 0,
  f32 = 1,
  u8 = 2,
  i8 = 3,
  u16 = 4,
  i16 = 5,
  i32 = 6,
  i64 = 7,
  boolean = 9,
  f16 = 10,
  f64 = 11,
};

// 0 for one that we cannot convert.
size_t element_bytes(Element element);

// An input or an output of a model.
struct Tensor {
  std::string name;
  Element element = Element::none;
  std::vector<int64_t> shape;  // negative where the model takes any size

  // Of elements, once every size is known.
  [[nodiscard]] size_t count() const;
  // "'image' [1, 3, ?, ?]"
  [[nodiscard]] std::string text() const;
  bool operator==(const Tensor&) const = default;
};

std::string tensors_text(std::span<const Tensor> tensors);

// Whole numbers are rounded, and held to their type's range.
void store_elements(std::span<const float> values, Element element, void* stored);
void load_elements(const void* stored, Element element, std::span<float> values);

}  // namespace depthscope::onnx
