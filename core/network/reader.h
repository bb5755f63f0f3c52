#pragma once

#include "core/network/layout.h"
#include "core/network/resampling.h"
#include "core/raw_view.h"

namespace depthscope::onnx {

// In the order of the setting `activation`.
enum class Activation { none, sigmoid, softmax, best_class, min_max };

// How a model's numbers become pixels.
struct Reading {
  int channel = 0;
  Activation activation = Activation::none;
  float low = 0, high = 1;  // become 0 and 1
  bool is_bgr = false;
};

// Brings a model's output back to the picture's size, as a plane of one kind.
class Reader {
 public:
  // `input` is the size of what the model takes, in which the picture may have had bars.
  Reader(const Layout& output, Size input, Size picture, bool keeps_shape, Kind kind);

  // The image lasts until the next call.
  RawView read(const float* answer, const Reading& reading);
  RawView blank();

 private:
  void activate(const float* answer, const Reading& reading, int channel, float* values) const;
  void resize_depth();
  void resize_smoothly();
  [[nodiscard]] RawView image() const;

  Layout layout_;
  Size picture_;
  Kind kind_;
  int planes_;
  std::vector<Tap> columns_, rows_;
  size_t stride_;                // of the last two, in Floats
  std::vector<float> values_;    // each plane, at the model's size
  std::vector<Floats> widened_;  // each plane, at the model's height and the picture's width
  std::vector<Floats> pixels_;
};

}  // namespace depthscope::onnx
