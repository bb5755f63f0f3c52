#include "app/commands/drawing/view_composer.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "core/error.h"
#include "fusion/mesh_picture.h"
#include "render/blend_rig.h"

namespace depthscope {
namespace {

render::Stage stage_for(const ViewOptions& view, const Rig& rig) {
  if (!view.is_in_world && !view.is_model()) return render::Stage(render::FixedTo::rig);
  const SourceInfo& source = rig.first().info();
  if (source.shape.tracks_pose || source.poses.empty())
    return render::Stage(render::FixedTo::world);
  const auto pose_of = [&](int64_t frame) { return rig.first().pose(frame); };
  return render::Stage(render::FixedTo::world, {rig.frames(), pose_of});
}

bool is_kind(const ViewFeed::Plane& plane, Kind kind) {
  return plane.pixels && plane.pixels.kind == kind;
}

}  // namespace

ViewComposer::ViewComposer(const ViewOptions& view, const Rig& rig,
                           const std::deque<ViewFeed>& feeds)
    : view_(view),
      feeds_(feeds),
      stage_(stage_for(view, rig)),
      brightness_(feeds.size()),
      left_out_(view.blend.left_out_of(rig)) {
  const int count = view.is_3d() ? 1 : static_cast<int>(feeds.size());
  const int columns = std::ceil(std::sqrt(count));
  tiles_ = {columns, divide_up(count, columns)};
  const Size plane = feeds.front().size();
  size_ = view.size.value_or(left_out_ ? feeds[*left_out_].paint_size()
                             : view.is_3d()
                                 ? Size{1280, 720}
                                 : Size{plane.width * tiles_.width, plane.height * tiles_.height});
  if (size_.width < tiles_.width || size_.height < tiles_.height)
    fail("{}x{} has no room for {} cameras; give a larger --size", size_.width, size_.height,
         count);
}

std::vector<render::PosedDepth> ViewComposer::posed_depths() const {
  std::vector<render::PosedDepth> depths;
  for (const ViewFeed& feed : feeds_) {
    const ViewFeed::Planes& planes = feed.planes();
    for (const ViewFeed::Plane* plane : {&planes.shown, &planes.companion, &planes.before}) {
      if (planes.sits_out || !is_kind(*plane, Kind::depth)) continue;
      depths.push_back({{plane->pixels, plane->camera}, planes.pose});
      break;
    }
  }
  return depths;
}

void ViewComposer::survey() {
  const std::vector<render::PosedDepth> depths = posed_depths();
  is_settled_ = depths.empty() || stage_.learn(depths);
  const ViewFeed::Plane& shown = feeds_.front().planes().shown;
  const bool is_signed = is_kind(shown, Kind::field) && !shown.is_brightness;
  range_ =
      view_.range.value_or(is_signed ? render::survey_field(shown.pixels) : stage_.survey().range);
  palette_ = {view_.color_map, stage_.survey().quantiles()};
  if (view_.is_3d()) frame_orbit();
}

void ViewComposer::frame_orbit() {
  const render::Framing framing{view_.viewpoint.value_or(render::Viewpoint::opening),
                                view_.has_frusta, view_.is_blend() && !view_.blend.background};
  orbit_ = stage_.opening(size_, framing);
  if (const auto turn = view_.turn_degrees) {
    orbit_.yaw -= turn->x * std::numbers::pi / 180;
    orbit_.pitch -= turn->y * std::numbers::pi / 180;
  }
  if (flight_.turn_degrees != 0) orbit_ = stage_.turntable(orbit_, size_, framing);
  orbit_.distance_m /= view_.zoom;
}

Rect ViewComposer::tile(size_t camera) const {
  const Size size{size_.width / tiles_.width, size_.height / tiles_.height};
  const int index = static_cast<int>(camera);
  return {index % tiles_.width * size.width, index / tiles_.width * size.height, size};
}

render::PlaneImage ViewComposer::add(render::Studio& studio, size_t camera,
                                     const ViewFeed::Plane& plane) {
  if (!plane.pixels) return {};
  render::PlaneImage image = studio.add(plane.pixels, plane.camera);
  if (!plane.is_brightness) return image;
  std::optional<Range>& known = brightness_[camera];
  if (!known && feeds_[camera].planes().shown.is_brightness) known = view_.range;
  if (!known) known = render::survey_brightness(plane.pixels);
  image.brightness = known.value_or(render::unseen_brightness);
  return image;
}

render::PlaneDrawing ViewComposer::plane_drawing(render::Studio& studio, size_t camera) {
  const ViewFeed::Planes& planes = feeds_[camera].planes();
  render::PlaneDrawing drawing{.area = tile(camera),
                               .plane = add(studio, camera, planes.shown),
                               .under = add(studio, camera, planes.companion),
                               .range = range_,
                               .palette = palette_,
                               .zoom = {view_.zoom},
                               .before = add(studio, camera, planes.before),
                               .comparison = view_.comparison.value_or(render::Comparison::split),
                               .split = view_.split};
  if (const auto centre = view_.centre) {
    const Size size = feeds_[camera].size();
    drawing.zoom.centre = {std::clamp((centre->x + 0.5F) / size.width, 0.0F, 1.0F),
                           std::clamp((centre->y + 0.5F) / size.height, 0.0F, 1.0F)};
  }
  if (drawing.plane.brightness) drawing.difference_reach = drawing.plane.brightness->high / 4;
  if (view_.range) drawing.difference_reach = std::max(-range_.low, range_.high);
  return drawing;
}

render::CloudDrawing ViewComposer::cloud_drawing(render::Studio& studio) {
  render::CloudDrawing cloud{
      .area = tile(0),
      .eye = view_.eye.applied_to(flight_.at(flown_frame_, span_, orbit_).camera(size_)),
      .range = range_,
      .palette = palette_,
      .surface = view_.is_blend()       ? render::Surface::blend
                 : view_.view == "mesh" ? render::Surface::mesh
                                        : render::Surface::points,
      .paint = view_.paint.value_or(render::Paint::color),
      .point_size = view_.point_size.value_or(1),
      .line_width = std::max(1.0F, std::min(size_.width, size_.height) / 600.0F),
      .split = view_.split,
      .blending = {.background = view_.blend.background}};
  std::vector<render::CloudPart> parts;
  for (size_t camera = 0; camera < feeds_.size(); ++camera) {
    const ViewFeed::Planes& planes = feeds_[camera].planes();
    if (planes.sits_out) continue;
    parts.push_back(
        {camera,
         planes.pose,
         {add(studio, camera, planes.shown), add(studio, camera, planes.companion)},
         {add(studio, camera, planes.before), add(studio, camera, planes.companion_before)}});
  }
  // Until a frame has shown where in the world to look, guides would only mislead.
  const bool has_guides = is_settled_ || stage_.fixed_to() == render::FixedTo::rig;
  if (left_out_) {
    render::leave_out(stage_, *left_out_, parts, cloud);
    cloud.blending.score =
        scores_.emplace_back(std::make_shared<std::optional<render::BlendScore>>());
    if (!view_.comparison) cloud.split = 0;
  } else {
    stage_.fill(cloud, parts, {has_guides && view_.has_grid, has_guides && view_.has_frusta});
  }
  const auto lacks_place = [&](const render::CloudPart& part) {
    return !stage_.placing(part.pose);
  };
  if (std::ranges::any_of(parts, lacks_place)) ++unplaced_;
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

std::optional<render::BlendScore> ViewComposer::mean_score() const {
  render::BlendScore sum;
  double count = 0;
  for (const auto& score : scores_) {
    if (!*score) continue;
    sum = {sum.psnr_db + (*score)->psnr_db, sum.share + (*score)->share};
    ++count;
  }
  if (count == 0) return std::nullopt;
  return render::BlendScore{sum.psnr_db / count, sum.share / count};
}

void ViewComposer::follow(int64_t frame) {
  stage_.extend_path(frame, feeds_.front().planes().pose);
  // The view opens on the first frame, as the window's does, and holds the path until it is drawn.
  if (!is_settled_) survey();
}

render::Scene ViewComposer::compose(render::Studio& studio, const fusion::Mesh& model) {
  if (is_settled_ && !std::exchange(has_drawn_model_, true)) frame_orbit();
  render::Scene scene = compose(studio);
  render::CloudDrawing& cloud = scene.clouds.front();
  const fusion::MeshPicture picture = picture_of(model, cloud.eye);
  cloud.layers = {{studio.add(picture.depth.view(), cloud.eye)}};
  if (model.colors.empty()) {
    cloud.paint = render::Paint::clay;
  } else {
    cloud.layers[0].color = studio.add(picture.color.view(), cloud.eye);
  }
  return scene;
}

}  // namespace depthscope
