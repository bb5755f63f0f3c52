#pragma once

#include <algorithm>
#include <cmath>

#include "tests/passes/chain.h"

namespace depthscope::testing {

using Ideal = std::function<double(int x, int y, int channel)>;

struct Spot {
  int x, y;
};

// A plane of any kind, as numbers.
struct Numbers {
  explicit Numbers(OwnedPlane owned) : plane(std::make_shared<OwnedPlane>(std::move(owned))) {}

  std::shared_ptr<const OwnedPlane> plane;
  PlaneView view = plane->view();

  [[nodiscard]] bool has(int x, int y) const {
    return x >= 0 && y >= 0 && x < view.size.width && y < view.size.height;
  }
  double operator()(int x, int y, int channel = 0) const {
    x = std::clamp(x, 0, view.size.width - 1);
    y = std::clamp(y, 0, view.size.height - 1);
    if (view.kind == Kind::mask) return view.as<uint8_t>().at(x, y);
    if (view.kind == Kind::color) return view.as<uint8_t>().at(4 * x + channel, y);
    return view.as<float>().at(x, y + channel * view.size.height);
  }
  [[nodiscard]] double bilinear(double x, double y, int channel) const {
    const int left = static_cast<int>(std::floor(x)), top = static_cast<int>(std::floor(y));
    const auto row = [&](int at) {
      return std::lerp((*this)(left, at, channel), (*this)(left + 1, at, channel), x - left);
    };
    return std::lerp(row(top), row(top + 1), y - top);
  }
};

// One pass, run after a soft mask and its field have been made from the frame.
class Trial {
 public:
  Trial(const Frame& frame, const std::string& settings)
      : settings_(settings),
        chain_(
            "{type='range_mask', far=1.8, out='near'}, {type='sdf', in='near', out='field'}, "
            "{type='feather', out='soft', width=5}, {type='scale_offset', out='ingested'}, " +
            std::string(frame.find("color") ? "{type='color_adjust', out='picture'}, " : "") +
            "{out='result', " + settings + "}") {
    chain_.push(frame);
  }

  Numbers operator[](const std::string& name) { return Numbers(chain_.plane(name)); }

  void expect(double tolerance, const Ideal& ideal) {
    std::vector<Spot> all;
    for_pixels(chain_.camera("result").size, [&](int x, int y) { all.push_back({x, y}); });
    expect_at(all, tolerance, ideal);
  }

  void expect_at(std::span<const Spot> spots, double tolerance, const Ideal& ideal) {
    const Numbers got = (*this)["result"];
    const int channels = got.view.kind == Kind::color || got.view.kind == Kind::tensor ? 3 : 1;
    for (const auto [x, y] : spots)
      for (int c = 0; c < channels; ++c)
        ASSERT_NEAR(got(x, y, c), ideal(x, y, c), tolerance)
            << settings_ << " at " << x << ", " << y << " of " << got.view.size.width;
  }

 private:
  std::string settings_;
  Chain chain_;
};

// Definitions, written plainly.

// The greatest in the window for a `sign` of 1, and the least for -1.
inline Ideal window_extreme(const Numbers& in, int r, bool is_disk, int sign) {
  return [=](int x, int y, int) {
    double best = -255;
    for (int dy = -r; dy <= r; ++dy)
      for (int dx = -r; dx <= r; ++dx)
        if (in.has(x + dx, y + dy) && (!is_disk || dx * dx + dy * dy <= r * r))
          best = std::max(best, sign * in(x + dx, y + dy));
    return sign * best;
  };
}

inline Ideal gaussian_outside(const Numbers& in, const Numbers& mask, double sigma) {
  return [=](int x, int y, int c) {
    const auto is_present = [&](int u, int v) {
      return in.view.kind != Kind::depth || in(u, v) > 0;
    };
    const int r = static_cast<int>(std::ceil(3 * sigma));
    double sum = 0, total = 0;
    for (int v = std::max(y - r, 0); v <= y + r && in.has(0, v); ++v) {
      for (int u = std::max(x - r, 0); u <= x + r && in.has(u, 0); ++u) {
        const double weight =
            std::exp(-((u - x) * (u - x) + (v - y) * (v - y)) / (2 * sigma * sigma));
        sum += weight * in(u, v, c);
        total += is_present(u, v) ? weight : 0;
      }
    }
    return is_present(x, y) ? std::lerp(sum / total, in(x, y, c), mask(x, y) / 255) : 0;
  };
}

// Of a mask that is 0 or 255.
inline float signed_distance(const Numbers& mask, int x, int y) {
  const View<uint8_t> levels = mask.view.as<uint8_t>();
  const uint8_t own = levels.at(x, y);
  int64_t best = 1'000'000'000'000'000'000;
  for (int64_t v = 0; v < levels.height; ++v) {
    if ((v - y) * (v - y) >= best) continue;
    const uint8_t* row = levels.row(v);
    for (int64_t u = 0; u < levels.width; ++u)
      if (row[u] != own) best = std::min(best, (u - x) * (u - x) + (v - y) * (v - y));
  }
  return static_cast<float>(own > 0 ? -std::sqrt(best) : std::sqrt(best));
}

}  // namespace depthscope::testing
