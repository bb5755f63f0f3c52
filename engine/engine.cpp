#include "engine/engine.h"

#include <algorithm>
#include <utility>

#include "core/click.h"
#include "core/network/models.h"
#include "core/text.h"
#include "cpu/backend.h"
#include "cuda/backend.h"
#include "engine/saved_scene.h"
#include "io/sink.h"

namespace depthscope {
namespace {

std::string label_of(const Preset& preset, const Step& step) {
  return preset.label(std::ranges::find(preset.passes, step.entry_id, &PassEntry::id) -
                      preset.passes.begin());
}

}  // namespace

Engine::Engine(const BackendMaker& make_backend, size_t cameras, WarningListener on_warning)
    : models_(std::make_shared<Models>()),
      arrivals_(cameras),
      delivery_(cameras),
      on_warning_(std::move(on_warning)) {
  // Shared, so that a rig reads a scene once.
  const auto load_scene = [loader = std::make_shared<SceneLoader>(make_scene_loader())](
                              const std::string& address) { return (*loader)(address); };
  cameras_.reserve(cameras);
  while (cameras_.size() < cameras) cameras_.push_back({CameraChain({load_scene, models_})});
  recovering([&] {
    for (Member& camera : cameras_)
      if (!camera.chain.backend()) camera.chain.move_to(make_backend());
  });
  if (cameras > 0)
    if (const auto* on_gpu = dynamic_cast<const cuda::Backend*>(&backend()))
      models_->use_gpu(on_gpu->gpu().ordinal);
}

void Engine::set_pace(const Pace& pace) {
  pace_ = pace;
  models_->set_pace(pace);
  for (Member& camera : cameras_) camera.chain.backend()->set_pace(pace);
}

Lag Engine::lag() const {
  Lag most = models_->lag();
  for (size_t position = 0; position < cameras_.size(); ++position) {
    if (!delivery_[position]) continue;
    const Member& camera = cameras_[position];
    most =
        std::max(most, camera.has_just_caught_up ? Lag::has_news : camera.chain.backend()->lag());
  }
  return most;
}

void Engine::configure(const Preset& preset, const PlanRequest& request) {
  for (Member& camera : cameras_) camera.chain.configure(preset, request);
}

void Engine::reset() {
  for (Member& camera : cameras_) camera.chain.reset();
  progress_ = Progress::none;
}

void Engine::push(Playhead& playhead, Receiver* receiver) { start(&playhead, receiver); }

void Engine::push(const Moment& moment, Receiver* receiver) {
  arrivals_.receive(moment);
  start(nullptr, receiver);
}

void Engine::push(const Frame& frame_of_only_camera) {
  arrivals_.receive(frame_of_only_camera);
  start(nullptr, nullptr);
}

void Engine::push_again(Receiver* receiver) { start(nullptr, receiver); }

void Engine::start(Playhead* playhead, Receiver* receiver) {
  playhead_ = playhead;
  receiver_ = receiver;
  recovering([&] { queue_cameras(); });
}

void Engine::queue_cameras() {
  progress_ = Progress::none;
  Playhead& playhead = playhead_ != nullptr ? *playhead_ : arrivals_;
  bool has_new_plan = false;
  if (models_->take_news())
    for (Member& camera : cameras_) camera.chain.plan_again();
  for (size_t position = 0; position < cameras_.size(); ++position) {
    Member& camera = cameras_[position];
    CameraResult& result = delivery_[position];
    result.planes.clear();  // first, so that their buffers can be written again
    const std::shared_ptr<const Plan> last_plan = std::exchange(result.plan, nullptr);
    const Playhead::Staged staged =
        camera.is_resting ? Playhead::Staged{} : playhead.stage(position, camera.chain);
    camera.frame = staged.frame;
    if (staged.frame == nullptr) continue;
    const Frame& frame = *staged.frame;
    const std::shared_ptr<Backend>& backend = camera.chain.backend();
    result.plan = camera.chain.plan();
    result.index = frame.index;
    result.stamp_ns = frame.stamp_ns();
    result.motion = backend->motion();
    result.pose = result.motion.is_known ? std::optional(result.motion.rig_to_world) : std::nullopt;
    // Each camera's own estimate drifts its own way, which would pull the rig apart.
    if (frame.tracks_pose && position > 0)
      result.pose = delivery_[0] ? delivery_[0].pose : std::nullopt;
    const RawFormat& stored = frame.depth().pixels.format;
    const bool is_float = stored.sample == Sample::f32 || stored.sample == Sample::f64;
    result.depth_unit = is_float ? 0 : stored.metres_per_unit;
    if (frame.tracks_pose && !staged.is_exact) result.pose.reset();
    // An approximation starts with a jump, which is not the camera's.
    result.is_lost =
        staged.is_exact &&
        (frame.tracks_pose ? result.motion.is_lost() : result.motion.movement == Movement::lost);
    has_new_plan = has_new_plan || result.plan != last_plan;
    warn_of_shortfalls(camera, result);
    backend->measure_stages(is_measuring_);
    receiver_ != nullptr ? receiver_->start(position, backend, *result.plan, frame)
                         : backend->run(frame);
    result.lags = backend->lag() != Lag::none;
    result.is_exact = staged.is_exact && !result.lags;
    // The playhead puts off its replay while a pass lags.
    camera.has_just_caught_up =
        std::exchange(camera.lagged, result.lags) && !result.lags && !staged.is_exact;
  }
  progress_ = Progress::queued;
  if (has_new_plan && cameras_.size() > 1) warn_of_rig_mistakes();
}

void Engine::warn_of_rig_mistakes() {
  std::vector<std::string> known;
  for (const Member& camera : cameras_) {
    if (!camera.chain.plan()) return;
    known.push_back(camera.chain.plan()->shape.camera_name);
  }
  const Preset& preset = chain().preset();
  for (size_t position = 0; position < preset.passes.size(); ++position)
    if (preset.passes[position].only.size() != 1 && clicks_pixels(preset.passes[position]))
      tell(
          fmt::format("{} has a click that is a pixel, which shows another thing in each camera; "
                      "click in the window, or give the pass to one camera with `only`",
                      preset.label(position)));
  for (size_t position = 0; position < preset.passes.size(); ++position)
    for (const auto* names : {&preset.passes[position].only, &preset.passes[position].except})
      for (const std::string& name : *names)
        if (std::ranges::count(known, name) == 0)
          tell(fmt::format("{} names a camera '{}' that the rig lacks; {}", preset.label(position),
                           name, suggest(name, known)));
}

template <class Choose>
void Engine::collect(const Choose& is_chosen, Place place) {
  if (progress_ == Progress::none) fail("there is no frame to read from; push one first");
  recovering([&] {
    if (progress_ == Progress::lost) {
      progress_ = Progress::none;
      if (playhead_ == nullptr && !arrivals_.owns_pixels())
        fail("this frame was lost on the GPU, as {}; the next one runs on the CPU", gpu_fault_);
      queue_cameras();
    }
    for (size_t position = 0; position < cameras_.size(); ++position) {
      CameraResult& result = delivery_[position];
      if (!result) continue;
      for (const std::string& name : result.plan->request.wanted) {
        const PlaneId id = result.plan->find(name);
        if (id == no_plane || !is_chosen(position, name) || result.plane(name, place)) continue;
        const auto& [kind, camera, is_wanted] = result.plan->planes[id];
        result.planes.push_back({chain(position).backend()->take(id, place), camera,
                                 plane_stamp_ns(*cameras_[position].frame, name, kind), id});
      }
    }
    // All is queued, so these waits overlap.
    for (size_t position = 0; position < cameras_.size(); ++position) {
      if (!delivery_[position]) continue;
      Backend& backend = *chain(position).backend();
      backend.finish();
      const std::span<const StageTime> times = backend.stage_times();
      delivery_[position].times.assign(times.begin(), times.end());
    }
  });
  if (std::exchange(progress_, Progress::collected) == Progress::queued && receiver_ != nullptr)
    receiver_->collect(delivery_);
}

const Delivery& Engine::deliver(Place place) {
  collect([](size_t /*camera*/, const std::string& /*name*/) { return true; }, place);
  return delivery_;
}

const Delivery& Engine::deliver(std::span<const std::string> planes, Place place) {
  collect([&](size_t /*camera*/,
              const std::string& name) { return std::ranges::count(planes, name) > 0; },
          place);
  return delivery_;
}

DeliveredPlane Engine::deliver_plane(std::string_view name, size_t camera, Place place) {
  collect([&](size_t one, const std::string& wanted) { return one == camera && wanted == name; },
          place);
  const CameraResult& result = delivery_.at(camera);
  if (!result) fail("camera {} sat this moment out, so it has no '{}' to read", camera, name);
  DeliveredPlane plane = result.plane(name, place);
  if (!plane) fail("there is no plane '{}' to read", name);
  return plane;
}

void Engine::warn_of_shortfalls(Member& camera, const CameraResult& result) {
  const Preset& preset = camera.chain.preset();
  const bool is_tracked = camera.frame->tracks_pose;
  if (result.is_lost && !std::exchange(camera.has_warned_of_loss, true))
    tell(fmt::format("tracking is lost at frame {}, so it gets no {}", result.index,
                     is_tracked ? "pose" : "history"));
  for (const Step& step : camera.chain.plan()->steps) {
    if (step.reads_motion && !step.follows_camera && !result.motion.is_known && !is_tracked &&
        !camera.has_warned_of_pose) {
      camera.has_warned_of_pose = true;
      tell(fmt::format("{} needs the rig's pose, and frame {} has none; --poses gives a trajectory",
                       label_of(preset, step), camera.frame->index));
    }
  }
}

void Engine::tell(const std::string& warning) {
  if (warned_.insert(warning).second && on_warning_) on_warning_(warning);
}

void Engine::move_to_cpu(const cuda::Failure& failure) {
  gpu_fault_ = failure.what();
  models_->use_gpu(std::nullopt);
  for (Member& camera : cameras_) {
    camera.chain.move_to(cpu::make_backend());
    camera.chain.plan_again();
  }
  set_pace(pace_);
  if (progress_ != Progress::none) progress_ = Progress::lost;
  tell("the passes have moved to the CPU, because " + gpu_fault_);
}

}  // namespace depthscope
