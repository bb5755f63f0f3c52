#include "app/commands/drawing/view_feed.h"

#include "core/error.h"
#include "core/parallel.h"
#include "render/plane_choice.h"

namespace depthscope {
namespace {

const PlaneInfo* find_plane(const Plan& plan, const std::string& name) {
  const PlaneId id = plan.find(name);
  return id == no_plane ? nullptr : &plan.planes[id];
}

std::string raw_name(const Plan& plan, const std::string& name) {
  std::string raw = render::raw_plane_for(plan, plan.find(name));
  if (raw.empty())
    fail("--compare: '{}' is a {}, which has no raw frame; name a plane with --against", name,
         kind_name(find_plane(plan, name)->kind));
  return raw;
}

}  // namespace

ViewFeed::ViewFeed(const ViewOptions& view, const Preset& preset, std::shared_ptr<Backend> backend,
                   const Rig& rig, size_t camera)
    : rig_(rig),
      camera_(camera),
      engine_(std::move(backend)),
      names_(configure(view, preset)),
      run_(engine_, rig.cameras()[camera].source,
           {.budget_bytes = (size_t{64} << 20) / rig.cameras().size(),
            .frames_ahead = 4,
            .threads = divide_up(thread_count(), static_cast<int>(rig.cameras().size()))}) {}

ViewFeed::Names ViewFeed::configure(const ViewOptions& view, const Preset& preset) {
  const FrameShape& shape = rig_.cameras()[camera_].source->info().shape;
  PlanRequest request;
  const auto want = [&](const std::string& name) -> const Plan& {
    if (!name.empty()) request.wanted.push_back(name);
    engine_.configure(preset, request);
    require_runnable(preset, engine_.prepare(shape));
    return *engine_.plan();
  };

  Names names{.shown = view.is_3d() ? "depth" : view.view};
  const PlaneInfo shown = *find_plane(want(names.shown), names.shown);
  if (view.is_3d() && shown.kind != Kind::depth)
    fail("--view {}: the preset leaves a {} in 'depth'; give that pass another `out`", view.view,
         kind_name(shown.kind));
  if (view.comparison) {
    names.before = view.against.empty() ? raw_name(*engine_.plan(), names.shown) : view.against;
    const Kind kind = find_plane(want(names.before), names.before)->kind;
    if (kind != shown.kind && (view.is_3d() || view.comparison == render::Comparison::difference))
      fail("--against {}: it is a {}; name a {} plane", names.before, kind_name(kind),
           kind_name(shown.kind));
  }
  const Plan& plan = want(view.color_from);
  if (!view.color_from.empty() && !render::can_paint(plan, plan.find(view.color_from)))
    fail("--color-from {}: it cannot paint; name colour, infrared or confidence", view.color_from);
  if (shown.kind == Kind::mask) names.companion = render::plane_under(plan, shown.camera);
  if (view.is_3d() && view.paint.value_or(render::Paint::color) == render::Paint::color) {
    names.companion = render::paint_plane(plan, view.color_from);
    if (view.comparison)
      names.companion_before =
          view.against.empty() ? render::raw_paint_plane(plan, names.companion) : names.companion;
  }
  want(names.companion);
  want(names.companion_before);
  return names;
}

ViewFeed::Plane ViewFeed::read(const std::string& name) {
  if (name.empty()) return {};
  return {engine_.read(name), find_plane(*engine_.plan(), name)->camera,
          render::is_brightness(*engine_.plan(), engine_.plan()->find(name))};
}

bool ViewFeed::step_towards(int64_t rig_frame) {
  const std::optional<int64_t> own = rig_.frame_of(camera_, rig_frame);
  planes_.sits_out = !own;
  if (!own) return true;
  const auto read_all = [&](const Frame& frame) {
    planes_ = {read(names_.shown), read(names_.companion), read(names_.before),
               read(names_.companion_before), frame.pose};
  };
  return run_.step_towards(*own, read_all).index == *own;
}

Size ViewFeed::size() const { return find_plane(*engine_.plan(), names_.shown)->camera.size; }

}  // namespace depthscope
