#include "tests/passes/chain.h"

#include <algorithm>
#include <cmath>

#include "cpu/backend.h"

namespace depthscope::testing {

Chain::Chain(const std::string& passes) : Chain(parse_preset("pass = [" + passes + "]", "test")) {}

Chain::Chain(Preset preset) : preset_(std::move(preset)), engine_(cpu::make_backend) {}

Chain& Chain::push(const Frame& frame) {
  if (!engine_.chain().plan()) {
    engine_.configure(preset_, {});
    PlanRequest request;
    for (const NamedPlane& named : engine_.chain().prepare(frame.shape()).names)
      if (named.plane != no_plane) request.wanted.push_back(named.name);
    engine_.configure(preset_, request);
    require_runnable(preset_, engine_.chain().prepare(frame.shape()));
  }
  engine_.push(frame);
  return *this;
}

OwnedPlane Chain::plane(const std::string& name) { return OwnedPlane(engine_.read(name)); }

Camera Chain::camera(const std::string& name) const {
  return engine_.chain().plan()->planes.at(engine_.chain().plan()->find(name)).camera;
}

PassStatus::State Chain::state(size_t pass) const {
  return engine_.chain().plan()->passes.at(pass).state;
}

void for_pixels(Size size, const std::function<void(int x, int y)>& visit) {
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x) visit(x, y);
}

double share(Size size, const std::function<bool(int x, int y)>& among,
             const std::function<bool(int x, int y)>& holds) {
  int all = 0, held = 0;
  for_pixels(size, [&](int x, int y) {
    if (!among(x, y)) return;
    ++all;
    held += holds(x, y) ? 1 : 0;
  });
  EXPECT_GT(all, 0);
  return static_cast<double>(held) / all;
}

float reading(const View<float>& depth, int x, int y) {
  return depth.contains(x, y) ? depth.at(x, y) : 0;
}

float lower_median_of(std::vector<float> depths) {
  std::erase(depths, 0.0F);
  std::sort(depths.begin(), depths.end());
  return depths.empty() ? 0 : depths[(depths.size() - 1) / 2];
}

RawImage as_image(const OwnedPlane& plane, const Camera& camera) {
  const auto owner = std::make_shared<const OwnedPlane>(plane);
  const PlaneView view = owner->view();
  const RawFormat format{view.kind == Kind::depth ? Sample::f32 : Sample::u8,
                         view.kind == Kind::color ? Channels::rgba : Channels::grey};
  return {{view.row(0), view.size, view.pitch, format}, camera, owner};
}

Frame depth_frame(Size size, const std::function<float(int x, int y)>& metres) {
  const auto focal = static_cast<float>(size.width);
  const Camera camera{size, focal, focal, (size.width - 1) / 2.0F, (size.height - 1) / 2.0F};
  return {.streams = {{as_image(paint(Kind::depth, size, metres), camera), "depth"}}};
}

std::vector<Frame> awkward_frames(bool is_registered) {
  std::vector<Frame> frames;
  frames.reserve(awkward_sizes.size());
  for (const Size size : awkward_sizes)
    frames.push_back(random_frames({.size = size, .count = 1, .is_registered = is_registered})[0]);
  return frames;
}

const demo::Scene& demo_scene() {
  static const demo::Scene scene(demo_size);
  return scene;
}

const demo::Truth& demo_truth() {
  static const demo::Truth truth = demo_scene().truth(demo_index);
  return truth;
}

float distance_to_truth(int x, int y, float metres, int reach) {
  const demo::Truth& truth = demo_truth();
  float least = INFINITY;
  for (int row = greater(0, y - reach); row <= lesser(y + reach, demo_size.height - 1); ++row)
    for (int at = greater(0, x - reach); at <= lesser(x + reach, demo_size.width - 1); ++at)
      least = lesser(least, std::abs(truth.depth[truth.at(at, row)] - metres));
  return least;
}

}  // namespace depthscope::testing
