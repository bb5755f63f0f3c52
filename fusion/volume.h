#pragma once

#include <deque>

#include "core/binding.h"
#include "cuda/device.h"
#include "fusion/settings.h"
#include "fusion/sighting.h"

namespace depthscope::fusion {

// One camera's planes at one moment. Only a volume on a GPU takes them on the device.
struct Shot {
  size_t camera = 0;    // in the rig
  Result depth, color;  // colour may be absent
  Camera depth_camera, color_camera;
  Pose rig_to_world;
};

struct PlacedBlock {
  BlockKey key;
  const Block* block;
};

// A truncated signed-distance volume with colour. Every kind gives the same bytes. One thread uses
// it at a time. Failures throw Error.
class Volume {
 public:
  virtual ~Volume() = default;

  // False, with the volume as it was, once a shot has needed more than the budget.
  bool add(const Shot& shot);
  // Blocks outside it stay, and are kept up to date.
  void set_crop(const Box& crop) { settings_.crop = crop; }
  // On the host and in order of key. They last until the next call of either.
  std::vector<PlacedBlock> blocks();

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] virtual size_t block_count() const = 0;
  [[nodiscard]] bool is_full() const { return is_full_; }
  // How much of the pictures so far was too far away for voxels of this size.
  [[nodiscard]] double share_too_far() const;

 protected:
  struct Outcome {
    bool fits = true;
    size_t far_tiles = 0;
  };

  Volume(const Settings& settings, Place place) : settings_(settings), place_(place) {}

 private:
  struct Kept {
    Allocation buffer;
    EarlierView view;
    Pose from_world;
  };
  struct CameraState {
    Lens lens, color_lens;
    Vec2 least_ray, most_ray;
    Allocation rays;
    int64_t shots = 0;
    std::array<Kept, 2> kept;
  };

  virtual Memory& memory() = 0;
  // Takes the steps of sighting.h, and waits for them.
  virtual Outcome run(const Sighting& sighting) = 0;
  virtual std::vector<PlacedBlock> read_blocks() = 0;

  template <class T>
  View<T> plane_in(Allocation& buffer, Size size);
  template <class T>
  View<const T> in_reach(const Result& plane, Allocation& copy);
  void learn_lens(CameraState& state, const Camera& camera);
  void add_color(Sighting& sighting, CameraState& state, const Shot& shot);
  void keep_view(CameraState& state, const Sighting& sighting);

  Settings settings_;
  Place place_;
  std::deque<CameraState> cameras_;
  Allocation depth_, color_, tiles_, clearance_, nearest_, painted_;
  bool is_full_ = false;
  size_t tiles_seen_ = 0, far_tiles_ = 0;
};

std::unique_ptr<Volume> make_cpu_volume(const Settings& settings);
// It takes its whole budget at once. Throws cuda::Failure.
std::unique_ptr<Volume> make_cuda_volume(const Settings& settings, const cuda::Device& gpu);

}  // namespace depthscope::fusion
