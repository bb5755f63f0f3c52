#include "engine/engine.h"

#include "core/error.h"
#include "engine/saved_scene.h"

namespace depthscope {

size_t History::bytes() const {
  size_t total = 0;
  for (const StepHistory& step : steps)
    for (const OwnedPlane& plane : step.planes) total += plane.view().bytes();
  return total;
}

Engine::Engine(std::shared_ptr<Backend> backend)
    : backend_(std::move(backend)), load_scene_(make_scene_loader()) {}

void Engine::configure(Preset preset, PlanRequest request) {
  preset_ = std::move(preset);
  request_ = std::move(request);
  needs_planning_ = true;
}

const Plan& Engine::prepare(const FrameShape& shape) {
  if (needs_planning_ || plan_->shape != shape) {
    needs_planning_ = true;  // stays so if loading fails
    auto plan =
        std::make_shared<const Plan>(make_plan(preset_, shape, request_, plan_.get(), load_scene_));
    if (!plan_ || plan->history_key() != plan_->history_key()) ++history_edits_;
    backend_->load(plan);
    plan_ = std::move(plan);
    needs_planning_ = false;
  }
  return *plan_;
}

void Engine::close_frame() {
  if (frame_is_open_) backend_->advance();
  frame_is_open_ = false;
}

void Engine::stage_next(const Frame& frame) {
  close_frame();
  if (needs_planning_ || !frame.has_shape(plan_->shape)) prepare(frame.shape());
  const FrameShape& shape = plan_->shape;
  if (frame.restarts || last_shape_ != shape || frame.stamp_ns() < last_stamp_ns_)
    backend_->restore_history({});
  last_shape_ = shape;
  last_stamp_ns_ = frame.stamp_ns();
  frame_is_open_ = true;
}

void Engine::push(const Frame& frame) {
  stage_next(frame);
  backend_->run(frame);
}

PlaneView Engine::read(std::string_view plane_name) {
  if (!frame_is_open_) fail("there is no frame to read '{}' from; push one first", plane_name);
  const PlaneId plane = plan_->find(plane_name);
  if (plane == no_plane) fail("there is no plane '{}' to read", plane_name);
  return backend_->read(plane);
}

History Engine::save() {
  close_frame();
  if (!last_shape_) return {};
  return {last_shape_, last_stamp_ns_, backend_->save_history()};
}

void Engine::restore(const History& history) {
  frame_is_open_ = false;
  last_shape_ = history.shape;  // without one, the next frame restarts history
  last_stamp_ns_ = history.stamp_ns;
  if (!history.shape) return;
  prepare(*history.shape);
  backend_->restore_history(history.steps);
}

}  // namespace depthscope
