#pragma once

#include "calibration/sight.h"
#include "engine/engine.h"
#include "io/rig.h"

namespace depthscope::calibration {

// Gathers a few moments of a rig that stands still, to see each camera with less noise.
class Stills {
 public:
  static constexpr size_t most_moments = 10;

  explicit Stills(size_t cameras) : cameras_(cameras) {}

  void add(const Delivery& delivery, std::string_view depth_plane = "depth",
           std::string_view color_plane = "color");
  // Each pixel's median depth, with the first colour. Throws Error for a camera that gave no frame.
  [[nodiscard]] std::vector<Sight> sights(const Rig& rig) const;

 private:
  struct Gathered {
    Camera camera;
    std::vector<OwnedPlane> depths;
    DeliveredPlane color;
  };

  std::vector<Gathered> cameras_;
};

// From the first moments of frames `first` up to `end`, through a preset. Throws Error.
std::vector<Sight> sights_of(const Rig& rig, const Preset& preset, const BackendMaker& make_backend,
                             int64_t first, int64_t end);

}  // namespace depthscope::calibration
