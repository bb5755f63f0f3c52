#pragma once

#include <cmath>

#include "core/call.h"
#include "core/passes/sampling.h"
#include "core/passes/with_pixels.h"

namespace depthscope {

// Table 0 holds the weights of the samples, from -reach to reach.
struct DirectionalBlur {
  enum class Along { normal, tangent };

  int reach = 0;  // samples on each side
  float step = 1;
  Along along = Along::normal;
  Mixing mixing;

  // The offset is split before the position is added, so that far columns lose no precision.
  [[nodiscard]] DS_PIXEL static Straddle straddle(int position, float offset, int side) {
    const float whole = floorf(offset);
    const int first = position + static_cast<int>(whole);
    return {clamped(first, 0, side - 1), clamped(first + 1, 0, side - 1), offset - whole};
  }

  template <class Pixel>
  [[nodiscard]] DS_PIXEL Pixel at(int x, int y, const View<const Pixel>& in,
                                  const View<const float>& guide, const View<const uint8_t>& mask,
                                  const float* weights) const {
    const float across = guide.at(lesser(x + 1, in.width - 1), y) - guide.at(greater(x - 1, 0), y);
    const float down = guide.at(x, lesser(y + 1, in.height - 1)) - guide.at(x, greater(y - 1, 0));
    const float squared = across * across + down * down;
    const int level = squared > 0 ? mixing.level(mask, x, y) : 0;
    if (level == 0) return in.at(x, y);
    const float length = sqrtf(squared);
    const bool turns = along == Along::tangent;
    const float dx = (turns ? -down : across) / length, dy = (turns ? across : down) / length;
    constexpr int count = ChannelValues<Pixel>::count;
    ChannelValues<Pixel> sums{}, pixel = channels_of(in.at(x, y));
    for (int k = -reach; k <= reach; ++k) {
      const float distance = k * step;
      const auto sample =
          bilinear(in, straddle(x, distance * dx, in.width), straddle(y, distance * dy, in.height));
      for (int i = 0; i < count; ++i) sums.of[i] += weights[k + reach] * sample.of[i];
    }
    for (int i = 0; i < count; ++i) pixel.of[i] = Mixing::mix(pixel.of[i], sums.of[i], level);
    return joined(pixel);
  }
};

void compute_directional_blur(const auto& loops, const Call& call) {
  with_pixels(call.in[0], [&](auto in) {
    loops.each_pixel(call.parameters<DirectionalBlur>(), in, call.in[1].as<const float>(),
                     call.in[2].as<const uint8_t>(), call.table<float>());
  });
}

}  // namespace depthscope
