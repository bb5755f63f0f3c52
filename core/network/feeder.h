#pragma once

#include <array>

#include "core/network/layout.h"
#include "core/network/resampling.h"

namespace depthscope::onnx {

// How pixels become a model's numbers.
struct Scaling {
  float white = 1;
  std::array<float, 3> mean{}, deviation{1, 1, 1};  // red, green and blue
  bool is_bgr = false;
  float pad = 0;  // from 0 to 1
  float depth_scale = 1, depth_mean = 0;
};

// Writes planes into one input of a model.
class Feeder {
 public:
  Feeder(Feed feed, Size picture, bool keeps_shape);

  [[nodiscard]] size_t count() const { return feed_.tensor.count(); }
  // `color` may be a tensor. A plane that the input does not take may be absent.
  void fill(const PlaneView& color, const PlaneView& depth, const Scaling& scaling,
            float* values) const;

 private:
  // `sample(column, row)` and `pad` give the Floats or the float that `write(at, …)` takes.
  template <class Sample, class Pad, class Write>
  void each_pixel(const Sample& sample, Pad pad, const Write& write) const;
  void fill_color(const PlaneView& color, const Scaling& scaling, float* values) const;
  void fill_depth(const PlaneView& depth, const Scaling& scaling, float* values) const;

  Feed feed_;
  Window window_;
  std::vector<Tap> columns_, rows_;
};

}  // namespace depthscope::onnx
