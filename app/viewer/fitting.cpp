#include "app/viewer/fitting.h"

#include "app/viewer/state/box.h"
#include "core/error.h"

namespace depthscope::viewer {

void fit_box(Workbench& bench, uint64_t pass, const std::optional<Spot>& reading) {
  const std::string plane = bench.input_of(pass, Kind::depth);
  bench.edit_pass(pass, [&](PassEntry& entry) {
    std::vector<render::PosedDepth> depths;
    for (const size_t camera : bench.cameras_in_cloud())
      if (const HostPlane depth = bench.opened.inspect(plane, camera))
        depths.push_back({{depth.pixels, depth.camera}, bench.opened.snapshot(camera)->pose});
    render::Stage stage(is_in_world(entry) ? render::FixedTo::world : render::FixedTo::rig);
    const std::optional<Pose> to_box =
        reading ? stage.placing(bench.opened.snapshot(reading->lane)->pose) : Pose{};
    if (!stage.learn(depths) || !to_box)
      fail("This frame has no {} to fit the box to; try another",
           is_in_world(entry) ? "readings with a pose" : "readings");
    const std::vector<Vec3>& points = stage.survey().points;
    const Pose& ground = stage.grid().to_world;
    const MaskBox box = reading ? box_round_thing(points, ground, to_box->apply(reading->in_rig()),
                                                  reading->depth_m)
                                : box_round_all(points, ground);
    box.write(entry);
    for (Look::Eye& eye : bench.look.eyes) eye.must_hold_shape = true;
  });
}

}  // namespace depthscope::viewer
