#include "calibration/stills.h"

#include "core/parallel.h"
#include "engine/exact_playhead.h"
#include "engine/saved_scene.h"

namespace depthscope::calibration {

void Stills::add(const Delivery& delivery, std::string_view depth_plane,
                 std::string_view color_plane) {
  for (size_t camera = 0; camera < cameras_.size(); ++camera) {
    Gathered& own = cameras_[camera];
    const DeliveredPlane depth = delivery[camera].plane(depth_plane),
                         color = delivery[camera].plane(color_plane);
    if (!depth || (!own.depths.empty() && !is_same_view(depth.camera, own.camera))) continue;
    if (depth.pixels.kind != Kind::depth)
      fail("the preset leaves a {} in 'depth'; give that pass another `out`",
           kind_name(depth.pixels.kind));
    own.camera = depth.camera;
    own.depths.emplace_back(depth.pixels);
    if (!own.color && color && color.pixels.kind == Kind::color) own.color = color;
  }
}

std::vector<Sight> Stills::sights(const Rig& rig) const {
  for (size_t camera = 0; camera < cameras_.size(); ++camera)
    if (cameras_[camera].depths.empty())
      fail("camera '{}' has no frame among those chosen; choose others, or set its `time_offset`",
           rig.cameras()[camera].name);
  std::vector<Frame> frames(cameras_.size());
  parallel_for(static_cast<int>(frames.size()), [&](int camera, int /*worker*/) {
    const auto& [lens, depths, color] = cameras_[camera];
    const auto median = std::make_shared<const OwnedPlane>(median_depth(depths));
    frames[camera].set("depth", {raw_view_of(median->view()), lens, median});
    if (color)
      frames[camera].set("color", {raw_view_of(color.pixels), color.camera,
                                   std::make_shared<const Result>(color.pixels)});
  });
  return {frames.begin(), frames.end()};
}

std::vector<Sight> sights_of(const Rig& rig, const Preset& preset, const BackendMaker& make_backend,
                             int64_t first, int64_t end) {
  end = std::min<int64_t>(end, first + Stills::most_moments);
  const size_t count = rig.cameras().size();
  Engine engine(make_backend, count);
  for (size_t camera = 0; camera < count; ++camera)
    engine.chain(camera).configure(
        preset, {default_outputs({}, rig.cameras()[camera].source->info().shape)});
  ExactPlayhead playhead(rig, {.end = end});
  Stills stills(count);
  for (int64_t index = first; index < end; ++index) {
    engine.push(playhead.at(index));
    stills.add(engine.deliver());
  }
  return stills.sights(rig);
}

}  // namespace depthscope::calibration
