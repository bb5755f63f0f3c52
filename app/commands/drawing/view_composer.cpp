#include "app/commands/drawing/view_composer.h"

#include <cmath>
#include <numbers>

#include "core/error.h"

namespace depthscope {
namespace {

render::PlaneImage add(render::Studio& studio, const ViewFeed::Plane& plane) {
  return plane.pixels ? studio.add(plane.pixels, plane.camera) : render::PlaneImage{};
}

bool is_kind(const ViewFeed::Plane& plane, Kind kind) {
  return plane.pixels && plane.pixels.kind == kind;
}

}  // namespace

ViewComposer::ViewComposer(const ViewOptions& view, const std::deque<ViewFeed>& feeds)
    : view_(view), feeds_(feeds) {
  const int count = view.is_3d() ? 1 : static_cast<int>(feeds.size());
  const int columns = std::ceil(std::sqrt(count));
  tiles_ = {columns, divide_up(count, columns)};
  const Size plane = feeds.front().size();
  size_ = view.size.value_or(view.is_3d()
                                 ? Size{1280, 720}
                                 : Size{plane.width * tiles_.width, plane.height * tiles_.height});
  if (size_.width < tiles_.width || size_.height < tiles_.height)
    fail("{}x{} has no room for {} cameras; give a larger --size", size_.width, size_.height,
         count);
}

void ViewComposer::survey() {
  std::optional<render::DepthSurvey> depths;
  for (const ViewFeed& feed : feeds_) {
    const ViewFeed::Planes& planes = feed.planes();
    for (const ViewFeed::Plane* plane : {&planes.shown, &planes.companion, &planes.before}) {
      if (!is_kind(*plane, Kind::depth)) continue;
      const render::DepthSurvey own = render::survey_depth(plane->pixels, plane->camera);
      if (depths)
        depths->add(own);
      else
        depths = own;
      break;
    }
  }
  const render::DepthSurvey all = depths.value_or(render::DepthSurvey{});
  const ViewFeed::Plane& shown = feeds_.front().planes().shown;
  is_settled_ = !depths || !all.readings.empty();
  range_ = view_.range.value_or(is_kind(shown, Kind::field) ? render::survey_field(shown.pixels)
                                                            : all.range);
  palette_ = {view_.color_map, all.quantiles()};
  if (!view_.is_3d()) return;

  grid_ = render::floor_grid(all);
  frustum_depth_m_ = all.range.high / 8;
  render::DepthSurvey framed = all;
  for (const ViewFeed& feed : feeds_) {
    if (view_.has_frusta && feed.planes().shown.pixels)
      framed.landmarks.push_back(feed.planes().shown.camera.to_rig.translation);
  }
  orbit_ =
      render::opening_orbit(framed, size_, view_.viewpoint.value_or(render::Viewpoint::opening));
  orbit_.distance_m /= view_.zoom;
  if (const auto turn = view_.turn_degrees) {
    orbit_.yaw -= turn->x * std::numbers::pi / 180;
    orbit_.pitch -= turn->y * std::numbers::pi / 180;
  }
}

Rect ViewComposer::tile(size_t camera) const {
  const Size size{size_.width / tiles_.width, size_.height / tiles_.height};
  const int index = static_cast<int>(camera);
  return {index % tiles_.width * size.width, index / tiles_.width * size.height, size};
}

render::PlaneDrawing ViewComposer::plane_drawing(render::Studio& studio, size_t camera) const {
  const ViewFeed::Planes& planes = feeds_[camera].planes();
  render::PlaneDrawing drawing{.area = tile(camera),
                               .plane = add(studio, planes.shown),
                               .under = add(studio, planes.companion),
                               .range = range_,
                               .palette = palette_,
                               .zoom = {view_.zoom},
                               .before = add(studio, planes.before),
                               .comparison = view_.comparison.value_or(render::Comparison::split),
                               .split = view_.split};
  if (const auto centre = view_.centre) {
    const Size size = feeds_[camera].size();
    drawing.zoom.centre = {std::clamp((centre->x + 0.5F) / size.width, 0.0F, 1.0F),
                           std::clamp((centre->y + 0.5F) / size.height, 0.0F, 1.0F)};
  }
  if (view_.range) drawing.difference_reach = std::max(-range_.low, range_.high);
  return drawing;
}

render::CloudDrawing ViewComposer::cloud_drawing(render::Studio& studio) const {
  render::CloudDrawing cloud{
      .area = tile(0),
      .eye = orbit_.camera(size_),
      .range = range_,
      .palette = palette_,
      .surface = view_.view == "mesh" ? render::Surface::mesh : render::Surface::points,
      .paint = view_.paint.value_or(render::Paint::color),
      .point_size = view_.point_size.value_or(1),
      .line_width = std::max(1.0F, std::min(size_.width, size_.height) / 600.0F),
      .split = view_.split};
  if (view_.has_grid) render::add_grid(cloud.lines, grid_);
  for (size_t camera = 0; camera < feeds_.size(); ++camera) {
    const ViewFeed::Planes& planes = feeds_[camera].planes();
    if (!planes.shown.pixels) continue;
    cloud.layers.push_back({add(studio, planes.shown), add(studio, planes.companion)});
    if (planes.before.pixels)
      cloud.before.push_back({add(studio, planes.before), add(studio, planes.companion_before)});
    if (view_.has_frusta)
      render::add_frustum(cloud.lines, planes.shown.camera, frustum_depth_m_,
                          render::camera_color(camera));
  }
  return cloud;
}

render::Scene ViewComposer::compose(render::Studio& studio) {
  if (!is_settled_) survey();
  if (view_.is_3d()) return {.clouds = {cloud_drawing(studio)}};
  render::Scene scene;
  for (size_t camera = 0; camera < feeds_.size(); ++camera)
    scene.planes.push_back(plane_drawing(studio, camera));
  return scene;
}

}  // namespace depthscope
