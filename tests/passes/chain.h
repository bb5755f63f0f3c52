#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "checks/chain_cases.h"
#include "core/error.h"
#include "engine/engine.h"
#include "io/demo/truth.h"

namespace depthscope::testing {

// Passes on the CPU backend, with every plane that they name kept.
class Chain {
 public:
  // Takes inline tables: "{type = 'median'}, {type = 'normals', out = 'n'}".
  explicit Chain(const std::string& passes);
  explicit Chain(Preset preset);

  Chain& push(const Frame& frame);
  [[nodiscard]] OwnedPlane plane(const std::string& name);
  [[nodiscard]] Camera camera(const std::string& name) const;
  [[nodiscard]] PassStatus::State state(size_t pass) const;

 private:
  Preset preset_;
  Engine engine_;
};

template <class T>
OwnedPlane paint(Kind kind, Size size, const std::function<T(int x, int y)>& pixel) {
  OwnedPlane plane(kind, size);
  const View<T> view = plane.as<T>();
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x) view.at(x, y) = pixel(x, y);
  return plane;
}

void for_pixels(Size size, const std::function<void(int x, int y)>& visit);
// The share of the pixels `among` for which `holds` does. There must be some.
double share(Size size, const std::function<bool(int x, int y)>& among,
             const std::function<bool(int x, int y)>& holds);
// 0 off the picture.
float reading(const View<float>& depth, int x, int y);
// Of those that are readings; 0 without any.
float lower_median_of(std::vector<float> depths);

RawImage as_image(const OwnedPlane& plane, const Camera& camera);
// With a pinhole camera.
Frame depth_frame(Size size, const std::function<float(int x, int y)>& metres);
// A random frame of each awkward size.
std::vector<Frame> awkward_frames(bool is_registered = true);

inline constexpr Size demo_size{320, 240};
inline constexpr int demo_index = 40;
const demo::Scene& demo_scene();
const demo::Truth& demo_truth();
// How far `metres` is from the nearest true surface within `reach` pixels.
float distance_to_truth(int x, int y, float metres, int reach);

}  // namespace depthscope::testing
