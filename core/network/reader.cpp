#include "core/network/reader.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/parallel.h"
#include "core/passes/ingest.h"

namespace depthscope::onnx {
namespace {

std::vector<Tap> taps_back(int start, int length, int input, int output, int count) {
  const auto in_output = [&](int at) { return 1.0 * at * output / input; };
  return make_taps(in_output(start), in_output(start + length), count);
}

using Shorts = int16_t __attribute__((vector_size(8)));
using Bytes = uint8_t __attribute__((vector_size(4)));

Wholes to_levels(Floats shares) {
  const Floats zero{}, one = zero + 1;
  const Floats above = shares > zero ? shares : zero;
  return __builtin_convertvector((above < one ? above : one) * 255 + 0.5F, Wholes);
}

// One pixel's channels.
struct Scores {
  const float* first;
  size_t step;
  int count;

  [[nodiscard]] float at(int channel) const { return first[channel * step]; }
  [[nodiscard]] float softmax(int channel) const {
    float sum = 1;
    for (int other = 0; other < count; ++other)
      if (other != channel) sum += std::exp(at(other) - at(channel));
    return 1 / sum;
  }
  // A lone channel holds the class itself.
  [[nodiscard]] float best_class() const {
    int best = 0;
    for (int other = 1; other < count; ++other)
      if (at(other) > at(best)) best = other;
    return count == 1 ? std::round(at(0)) : static_cast<float>(best);
  }
};

}  // namespace

Reader::Reader(const Layout& output, Size input, Size picture, bool keeps_shape, Kind kind)
    : layout_(output),
      picture_(picture),
      kind_(kind),
      planes_(kind == Kind::color ? 3 : 1),
      stride_((picture.width + 3) / 4),
      values_(planes_ * output.size.area()),
      widened_(kind == Kind::depth ? 0 : planes_ * stride_ * output.size.height),
      pixels_(stride_ * picture.height) {
  const Window window = window_in(input, picture, keeps_shape);
  columns_ =
      taps_back(window.left, window.size.width, input.width, output.size.width, picture.width);
  rows_ =
      taps_back(window.top, window.size.height, input.height, output.size.height, picture.height);
  columns_.resize(4 * stride_);
}

void Reader::activate(const float* answer, const Reading& reading, int channel,
                      float* values) const {
  const size_t width = layout_.size.width, step = layout_.pixel_step();
  const Scores origin{answer, layout_.channel_step(), layout_.channels};
  const auto each_pixel = [&](const auto& activation) {
    const float low = reading.low, gain = 1 / (reading.high - reading.low);
    parallel_for(layout_.size.height, [&](int y, int /*worker*/) {
      Scores scores = origin;
      scores.first += y * width * step;
      for (float& value : std::span(values + y * width, width)) {
        value = ingest_field((activation(scores) - low) * gain);
        scores.first += step;
      }
    });
  };
  switch (reading.activation) {
    case Activation::none:
      return each_pixel([=](const Scores& scores) { return scores.at(channel); });
    case Activation::sigmoid:
      return each_pixel(
          [=](const Scores& scores) { return 1 / (1 + std::exp(-scores.at(channel))); });
    case Activation::softmax:
      return each_pixel([=](const Scores& scores) { return scores.softmax(channel); });
    case Activation::best_class:
      return each_pixel([=](const Scores& scores) {
        return scores.best_class() == static_cast<float>(channel) ? 1.0F : 0.0F;
      });
    case Activation::min_max: {
      float least = largest_field, most = -largest_field;
      for (int y = rows_.front().first; y <= rows_.back().second; ++y) {
        for (int x = columns_.front().first; x <= columns_[picture_.width - 1].second; ++x) {
          const float value = answer[(y * width + x) * step + channel * origin.step];
          least = std::min(least, value);
          most = std::max(most, value);
        }
      }
      return each_pixel(
          [=](const Scores& scores) { return (scores.at(channel) - least) / (most - least); });
    }
  }
}

void Reader::resize_depth() {
  const View<const float> depth{values_.data(), layout_.size.width, layout_.size.height,
                                layout_.size.width};
  const auto at = [depth](int x, int y) { return depth.at(x, y); };
  parallel_for(picture_.height, [&](int y, int /*worker*/) {
    const Tap row = rows_[y];
    auto* metres = reinterpret_cast<float*>(&pixels_[y * stride_]);
    for (const Tap& column : columns_) *metres++ = depth_between(at, column, row);
  });
}

void Reader::resize_smoothly() {
  const size_t stride = stride_, height = layout_.size.height;
  parallel_for(planes_ * layout_.size.height, [&](int y, int /*worker*/) {
    const float* from = &values_[static_cast<size_t>(y) * layout_.size.width];
    auto* to = reinterpret_cast<float*>(&widened_[y * stride]);
    for (const Tap& column : columns_)
      *to++ = between(from[column.first], from[column.second], column.share);
  });
  parallel_for(picture_.height, [&](int y, int /*worker*/) {
    const Tap row = rows_[y];
    const Floats *above = &widened_[row.first * stride], *below = &widened_[row.second * stride];
    const auto at = [=](size_t x) { return between(above[x], below[x], row.share); };
    Floats* out = &pixels_[y * stride];
    if (kind_ == Kind::field) {
      for (size_t x = 0; x < stride; ++x) out[x] = at(x);
    } else if (kind_ == Kind::mask) {
      auto* levels = reinterpret_cast<std::byte*>(out);
      for (size_t x = 0; x < stride; ++x) {
        const Bytes four =
            __builtin_convertvector(__builtin_convertvector(to_levels(at(x)), Shorts), Bytes);
        std::memcpy(levels + 4 * x, &four, sizeof four);
      }
    } else {
      const size_t plane = height * stride;
      for (size_t x = 0; x < stride; ++x) {
        const Wholes four =
            to_levels(at(x)) | to_levels(at(x + plane)) << 8 | to_levels(at(x + 2 * plane)) << 16;
        std::memcpy(out + x, &four, sizeof four);
      }
    }
  });
}

RawView Reader::image() const {
  const RawFormat format = kind_ == Kind::mask    ? RawFormat{}
                           : kind_ == Kind::color ? RawFormat{Sample::u8, Channels::rgba}
                                                  : RawFormat{Sample::f32};
  return {reinterpret_cast<const std::byte*>(pixels_.data()), picture_, stride_ * sizeof(Floats),
          format};
}

RawView Reader::read(const float* answer, const Reading& reading) {
  for (int plane = 0; plane < planes_; ++plane) {
    const int offset = layout_.channels == 1 ? 0 : reading.is_bgr ? planes_ - 1 - plane : plane;
    activate(answer, reading, reading.channel + offset, &values_[plane * layout_.size.area()]);
  }
  kind_ == Kind::depth ? resize_depth() : resize_smoothly();
  return image();
}

RawView Reader::blank() {
  std::ranges::fill(pixels_, Floats{});
  return image();
}

}  // namespace depthscope::onnx
