#include "engine/camera_chain.h"

#include <algorithm>
#include <utility>

namespace depthscope {

size_t History::bytes() const {
  size_t total = odometer.tracker.bytes();
  for (const StepHistory& step : steps) {
    total += step.object.size();
    for (const OwnedPlane& plane : step.planes) total += plane.view().bytes();
  }
  return total;
}

bool carries_history(const FrameShape& before, const FrameShape& after) {
  return std::ranges::all_of(std::array{"depth", "color", "mask"}, [&](const char* name) {
    const Camera *was = before.find(name), *is = after.find(name);
    return was != nullptr && is != nullptr ? is_same_view(*was, *is) : was == is;
  });
}

void CameraChain::configure(Preset preset, PlanRequest request) {
  preset_ = std::move(preset);
  request_ = std::move(request);
  needs_planning_ = true;
}

void CameraChain::keep_history_only(bool history_only) {
  if (std::exchange(request_.history_only, history_only) != history_only) needs_planning_ = true;
}

const Plan& CameraChain::prepare(const FrameShape& shape) {
  if (needs_planning_ || plan_->shape != shape) {
    auto plan =
        std::make_shared<const Plan>(make_plan(preset_, shape, request_, plan_.get(), loaders_));
    if (!plan_ || plan->history_key() != plan_->history_key()) ++history_edits_;
    plan_ = std::move(plan);
    needs_planning_ = false;
  }
  return *plan_;
}

const Plan& CameraChain::prepare(const Frame& frame) {
  return needs_planning_ || !frame.has_shape(plan_->shape) ? prepare(frame.shape()) : *plan_;
}

void CameraChain::load(const Plan& prepared) {
  if (loaded_.get() == &prepared) return;
  loaded_ = nullptr;  // and stays so if loading fails
  backend_->load(plan_);
  loaded_ = plan_;
}

void CameraChain::close_frame() {
  if (std::exchange(has_open_frame_, false)) backend_->advance();
}

void CameraChain::follow(const Frame& frame, bool tracks) {
  Motion motion = odometer_.advance(frame, tracks);
  motion.frame = static_cast<int32_t>(frame.index);
  backend_->set_motion(motion);
}

void CameraChain::stage_next(const Frame& frame) {
  close_frame();
  load(prepare(frame));
  const FrameShape& shape = plan_->shape;
  if (frame.restarts || !last_shape_ || frame.stamp_ns() < last_stamp_ns_) {
    backend_->restore_history({});
    odometer_.state = {};
  } else if (!carries_history(*last_shape_, shape)) {
    backend_->restore_history({});
    // The path goes on across a new lens, and colour that comes and goes does not even break it.
    if (last_shape_->depth().to_rig != shape.depth().to_rig) {
      odometer_.state = {};
    } else if (!is_same_view(last_shape_->depth(), shape.depth())) {
      odometer_.state.tracker.forget_view();
    }
  }
  follow(frame, plan_->tracks());
  last_shape_ = shape;
  last_stamp_ns_ = frame.stamp_ns();
  has_open_frame_ = true;
}

void CameraChain::stage_again(const Frame& frame) {
  load(prepare(frame));
  // An edit may have made tracking necessary, which then starts here.
  if (!frame.pose && plan_->tracks() && !odometer_.state.tracker.has_started) follow(frame, true);
}

History CameraChain::save() {
  close_frame();
  if (!last_shape_) return {};
  return {last_shape_, last_stamp_ns_, backend_->save_history(), odometer_.state};
}

void CameraChain::restore(const History& history) {
  has_open_frame_ = false;
  last_shape_ = history.shape;  // without one, the next frame restarts history
  last_stamp_ns_ = history.stamp_ns;
  odometer_.state = history.odometer;
  if (!history.shape) return;
  load(prepare(*history.shape));
  backend_->restore_history(history.steps);
}

void CameraChain::move_to(std::shared_ptr<Backend> backend) {
  backend_ = std::move(backend);
  loaded_ = nullptr;
  ++history_losses_;
  reset();
}

}  // namespace depthscope
