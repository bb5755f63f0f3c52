#pragma once

#include "core/call.h"
#include "core/passes/lower_median.h"
#include "core/passes/with_pixels.h"

namespace depthscope {

struct Decimate {
  static constexpr int max_factor = 16;
  static constexpr int max_samples = 4;

  int factor;

  // How many of a block's columns, and of its rows, depth looks at.
  [[nodiscard]] DS_PIXEL int samples() const { return lesser(factor, int{max_samples}); }
  [[nodiscard]] DS_PIXEL int sample_offset(int sample) const {
    return (2 * sample + 1) * factor / (2 * samples());
  }
  // The column or row at `offset` in a block, on a side of `length` pixels.
  [[nodiscard]] DS_PIXEL int source(int block, int offset, int length) const {
    return lesser(block * factor + offset, length - 1);
  }

  template <class T>
  DS_PIXEL void visit_block(int x, int y, const View<const T>& in, const auto& visit) const {
    for (int row = 0; row < factor; ++row)
      for (int column = 0; column < factor; ++column)
        visit(in.at(source(x, column, in.width), source(y, row, in.height)));
  }
  [[nodiscard]] DS_PIXEL uint8_t mean_level(int sum) const {
    return static_cast<uint8_t>((sum + factor * factor / 2) / (factor * factor));
  }

  // The mean of a block of a field, a mask or colour.
  [[nodiscard]] DS_PIXEL float at(int x, int y, const View<const float>& in) const {
    float sum = 0;
    visit_block(x, y, in, [&](float value) { sum += value; });
    return sum / (factor * factor);
  }
  [[nodiscard]] DS_PIXEL uint8_t at(int x, int y, const View<const uint8_t>& in) const {
    int sum = 0;
    visit_block(x, y, in, [&](int level) { sum += level; });
    return mean_level(sum);
  }
  [[nodiscard]] DS_PIXEL Rgba at(int x, int y, const View<const Rgba>& in) const {
    int red = 0, green = 0, blue = 0;
    visit_block(x, y, in, [&](Rgba color) { red += color.r, green += color.g, blue += color.b; });
    return {mean_level(red), mean_level(green), mean_level(blue), 255};
  }
};

template <int Samples>
struct BlockMedian {
  Decimate pass;

  [[nodiscard]] DS_PIXEL float at(int x, int y, const View<const float>& in) const {
    float depths[Samples * Samples];
    for (int i = 0; i < Samples * Samples; ++i)
      depths[i] = in.at(pass.source(x, pass.sample_offset(i % Samples), in.width),
                        pass.source(y, pass.sample_offset(i / Samples), in.height));
    return lower_median(depths);
  }
};

void compute_decimate(const auto& loops, const Call& call) {
  const auto& pass = call.parameters<Decimate>();
  if (call.out.kind != Kind::depth)
    return with_pixels(call.in[0], [&](auto in) { loops.each_pixel(pass, in); });
  const auto in = call.in[0].as<const float>();
  switch (pass.samples()) {
    case 2: return loops.each_pixel(BlockMedian<2>{pass}, in);
    case 3: return loops.each_pixel(BlockMedian<3>{pass}, in);
    default: return loops.each_pixel(BlockMedian<Decimate::max_samples>{pass}, in);
  }
}

}  // namespace depthscope
