#include "core/network/feeder.h"

#include <bit>

#include "core/parallel.h"

namespace depthscope::onnx {
namespace {

Floats levels_of(Rgba color) {
  // Each lane keeps its own byte where it lies, which needs no shuffle.
  const Wholes bytes = std::bit_cast<int32_t>(color) & Wholes{0xFF, 0xFF00, 0xFF0000, 0};
  return __builtin_convertvector(bytes, Floats);
}

// Dividing rounds as NumPy does; a model can make 4e-5 of an input's last bit.
constexpr Floats white_lanes{0xFF, 0xFF00, 0xFF0000, 1};

template <class At>
Floats color_between(const At& at, const Tap& x, const Tap& y) {
  return between(between(at(x.first, y.first), at(x.second, y.first), x.share),
                 between(at(x.first, y.second), at(x.second, y.second), x.share), y.share);
}

}  // namespace

Feeder::Feeder(Feed feed, Size picture, bool keeps_shape)
    : feed_(std::move(feed)),
      window_(window_in(feed_.layout.size, picture, keeps_shape)),
      columns_(make_taps(0, picture.width, window_.size.width)),
      rows_(make_taps(0, picture.height, window_.size.height)) {}

template <class Sample, class Pad, class Write>
void Feeder::each_pixel(const Sample& sample, Pad pad, const Write& write) const {
  const Size size = feed_.layout.size;
  const size_t step = feed_.layout.pixel_step();
  parallel_for(size.height, [&](int y, int /*worker*/) {
    size_t at = y * step * size.width;
    const size_t end = at + step * size.width;
    if (y >= window_.top && y < window_.top + window_.size.height) {
      const Tap row = rows_[y - window_.top];
      for (int x = 0; x < window_.left; ++x, at += step) write(at, pad);
      for (const Tap& column : columns_) {
        write(at, sample(column, row));
        at += step;
      }
    }
    for (; at < end; at += step) write(at, pad);
  });
}

void Feeder::fill_color(const PlaneView& color, const Scaling& scaling, float* values) const {
  const Scaling& used = feed_.tensor.element == Element::u8 ? Scaling{.white = 255} : scaling;
  const Floats mean{used.mean[0], used.mean[1], used.mean[2], 0};
  const Floats deviation{used.deviation[0], used.deviation[1], used.deviation[2], 1};
  const Floats gain = used.white / deviation, offset = mean / deviation;
  const size_t green = feed_.layout.channel_step();
  const size_t red = scaling.is_bgr ? 2 * green : 0, blue = 2 * green - red;
  const bool is_grey = feed_.color_channels == 1;
  const auto write = [=](size_t at, Floats rgb) {
    if (is_grey) {
      values[at] = (0.299F * rgb[0] + 0.587F * rgb[1] + 0.114F * rgb[2]) * gain[0] - offset[0];
      return;
    }
    const Floats scaled = rgb * gain - offset;
    values[at + red] = scaled[0];
    values[at + green] = scaled[1];
    values[at + blue] = scaled[2];
  };
  const Floats pad = Floats{} + scaling.pad;
  if (color.kind == Kind::tensor) {
    const auto at = [planes = color.as<const float>(), height = color.size.height](int x, int y) {
      return Floats{planes.at(x, y), planes.at(x, y + height), planes.at(x, y + 2 * height), 0};
    };
    each_pixel([&](const Tap& x, const Tap& y) { return color_between(at, x, y); }, pad, write);
  } else {
    const auto at = [pixels = color.as<const Rgba>()](int x, int y) {
      return levels_of(pixels.at(x, y));
    };
    each_pixel([&](const Tap& x, const Tap& y) { return color_between(at, x, y) / white_lanes; },
               pad, write);
  }
}

void Feeder::fill_depth(const PlaneView& depth, const Scaling& scaling, float* values) const {
  const auto at = [metres = depth.as<const float>()](int x, int y) { return metres.at(x, y); };
  const size_t channel_step = feed_.layout.channel_step();
  each_pixel([&](const Tap& x, const Tap& y) { return depth_between(at, x, y); }, 0.0F,
             [&](size_t place, float metres) {
               for (int channel = feed_.color_channels; channel < feed_.layout.channels; ++channel)
                 values[place + channel * channel_step] =
                     metres * scaling.depth_scale - scaling.depth_mean;
             });
}

void Feeder::fill(const PlaneView& color, const PlaneView& depth, const Scaling& scaling,
                  float* values) const {
  if (feed_.color_channels > 0) fill_color(color, scaling, values);
  if (feed_.takes_depth()) fill_depth(depth, scaling, values);
}

}  // namespace depthscope::onnx
