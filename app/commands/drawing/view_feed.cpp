#include "app/commands/drawing/view_feed.h"

#include "core/error.h"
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

ViewFeed::ViewFeed(const ViewOptions& view, const Preset& preset, CameraChain& chain,
                   const FrameShape& shape)
    : chain_(chain), names_(configure(view, preset, chain, shape)) {}

ViewFeed::Names ViewFeed::configure(const ViewOptions& view, const Preset& preset,
                                    CameraChain& chain, const FrameShape& shape) {
  PlanRequest request;
  const auto want = [&](const std::string& name) -> const Plan& {
    if (!name.empty()) request.wanted.push_back(name);
    chain.configure(preset, request);
    require_runnable(preset, chain.prepare(shape));
    return *chain.plan();
  };

  Names names{.shown = view.is_3d() ? "depth" : view.view};
  const PlaneInfo shown = *find_plane(want(names.shown), names.shown);
  if (view.is_3d() && shown.kind != Kind::depth)
    fail("--view {}: the preset leaves a {} in 'depth'; give that pass another `out`", view.view,
         kind_name(shown.kind));
  if (view.comparison) {
    names.before = view.against.empty() ? raw_name(*chain.plan(), names.shown) : view.against;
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
  if (view.is_blend() && names.companion.empty())
    fail("--view blend: a camera has no colour or infrared to blend; use --view mesh");
  want(names.companion);
  want(names.companion_before);
  return names;
}

void ViewFeed::take(const CameraResult& result) {
  planes_.sits_out = !result;
  if (!result) return;
  const auto read = [&](const std::string& name) -> Plane {
    const DeliveredPlane plane = result.plane(name);
    if (!plane) return {};
    return {plane.pixels, plane.camera, render::is_brightness(*result.plan, plane.id)};
  };
  planes_ = {read(names_.shown), read(names_.companion), read(names_.before),
             read(names_.companion_before), result.pose};
}

Size ViewFeed::size() const { return find_plane(*chain_.plan(), names_.shown)->camera.size; }

Size ViewFeed::paint_size() const {
  return find_plane(*chain_.plan(), names_.companion)->camera.size;
}

}  // namespace depthscope
