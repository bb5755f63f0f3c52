#include "app/viewer/state/modelling.h"

#include <bit>
#include <utility>

namespace depthscope::viewer {
namespace {

// None until it has all that a model takes.
std::optional<Delivery> moment_on_show(const Opened& opened, uint64_t revision) {
  Delivery moment(opened.stream()->camera_count());
  for (size_t camera = 0; camera < moment.size(); ++camera) {
    const std::shared_ptr<const Snapshot>& shot = opened.snapshot(camera);
    if (!shot || opened.status().sits_out[camera] || shot->orders->is_resting[camera]) continue;
    const bool lacks_color = shot->plan->find("color") != no_plane && !shot->plane("color");
    // Until history has caught up, a tracked pose may be in another world.
    if (!shot->plane("depth") || lacks_color || !shot->is_exact ||
        shot->orders->revision != revision)
      return std::nullopt;
    moment[camera] = static_cast<const CameraResult&>(*shot);
  }
  return moment;
}

}  // namespace

Modelling::~Modelling() {
  if (model_) path_.queue->drain();  // its images may still be in use
}

void Modelling::change(const fusion::Settings& settings) {
  if (settings_.crop != settings.crop && model_) {
    model_->set_crop(settings.crop);
    is_fused_.assign(is_fused_.size(), false);  // the next lap fills what was outside
  }
  settings_.crop = settings.crop;
  if (std::exchange(settings_, settings) != settings) reset();
}

render::PlaneImage Modelling::image_of(const render::Submission& submission, const Picture& picture,
                                       Kind kind) {
  const PlaneView pixels = (kind == Kind::depth ? picture->depth : picture->color).view();
  if (!pixels) return {};
  const render::Image& image = images_.prepare(submission, {picture, kind}, [&] {
    return render::FixedImage(*path_.device, pixels.size,
                              render::plane_image_spec(kind, pixels.size).format,
                              {pixels.row(0), pixels.bytes()});
  });
  return {&image, kind, picture->eye};
}

void Modelling::begin_frame(const render::Submission& submission) {
  layers_.clear();
  if (model_) status_ = model_->status();
  for (const auto& [view, eye] : std::exchange(eyes_, {})) {
    if (const Picture picture = model_->picture(view))
      layers_[view] = {image_of(submission, picture, Kind::depth),
                       image_of(submission, picture, Kind::color)};
  }
  images_.drop_unused(submission);
}

render::CloudLayer Modelling::look_from(size_t view, const Camera& eye) {
  eyes_[view] = eye;
  return layers_[view];
}

void Modelling::restart(const Opened& opened, uint64_t revision) {
  const std::shared_ptr<const Source> source = opened.stream()->source(0);
  has_own_poses_ = source && !source->info().poses.empty();
  model_->restart(settings_, has_own_poses_);
  stream_ = opened.stream();
  revision_ = revision;
  needs_restart_ = has_told_full_ = false;
  is_fused_.assign(opened.stream()->frames(), false);
  last_offer_.clear();
  followed_ = 0;
  cameras_.clear();
  status_ = {};
}

bool Modelling::offer(const Delivery& moment) {
  std::vector<int64_t> frames;
  for (const CameraResult& result : moment) frames.push_back(result ? result.index : -1);
  // A loop brings a recording's frames round again.
  const bool is_recorded = frames[0] >= 0 && frames[0] < std::ssize(is_fused_);
  if (frames == last_offer_ || (is_recorded && is_fused_[frames[0]]) || !model_->offer(moment))
    return false;
  if (is_recorded) is_fused_[frames[0]] = true;
  last_offer_ = frames;
  return true;
}

void Modelling::place_cameras(const Delivery& moment) {
  cameras_.clear();
  for (size_t camera = 0; camera < moment.size(); ++camera) {
    if (!moment[camera]) continue;
    if (moment[camera].pose && !std::exchange(has_own_poses_, true)) {
      stage_ = render::Stage(render::FixedTo::world);
      followed_ = 0;
    }
    cameras_.push_back({camera,
                        fusion::pose_in_model(moment, camera, has_own_poses_),
                        {{.camera = moment[camera].plane("depth").camera}}});
  }
}

// A path that grows is taken into view now and then, ever less often.
bool Modelling::follow(const Delivery& moment) {
  if (moment[0]) stage_.extend_path(moment[0].index, cameras_[0].pose);
  if (followed_ > 0) {
    ++followed_;
    return followed_ >= 32 && std::has_single_bit(followed_);
  }
  std::vector<render::PosedDepth> depths;
  for (const render::CloudPart& part : cameras_) {
    const HostPlane depth = host_plane(moment[part.camera], "depth");
    if (depth.pixels.kind == Kind::depth)
      depths.push_back({{depth.pixels, depth.camera}, part.pose});
  }
  followed_ = stage_.learn(depths) ? 1 : 0;
  return followed_ > 0;
}

bool Modelling::end_frame(Opened& opened, uint64_t revision, const render::Stage& in_world,
                          Notices& notices) {
  if (!model_ && eyes_.empty()) return false;
  if (!model_) model_ = std::make_shared<fusion::GrowingModel>(path_.make_backend, wake_);
  const bool is_new = stream_.lock() != opened.stream();
  // A live scan cannot be had again, so an edit leaves it be.
  const bool is_edited = revision != revision_ && !opened.stream()->is_live() && !eyes_.empty();
  if (is_new) stage_ = in_world;
  if (needs_restart_ || is_edited || is_new) restart(opened, revision);
  model_->look_from(eyes_);
  if (status_.is_full && !std::exchange(has_told_full_, true))
    notices.tell(fmt::format("The model has reached its memory budget of {} MB, and grows no more",
                             settings_.budget_mb),
                 true);
  if (eyes_.empty() || status_.is_full) return false;
  opened.want("depth", true);
  opened.want("color", true);
  if (!has_own_poses_) opened.want_motion();
  const std::optional<Delivery> moment = moment_on_show(opened, revision);
  if (!moment) return false;
  const bool is_tracked = (*moment)[0] && (*moment)[0].plan->tracks();
  if (!has_own_poses_ && !is_tracked) return false;
  place_cameras(*moment);
  return offer(*moment) && follow(*moment);
}

}  // namespace depthscope::viewer
