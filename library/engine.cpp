#include "depthscope/engine.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "core/warning.h"
#include "engine/engine.h"
#include "io/source.h"
#include "library/convert.h"

namespace depthscope::api {

struct Recording::State {
  std::shared_ptr<const Source> source;
};

Recording::Recording(const std::string& address, const RecordingOptions& options)
    : state_(std::make_shared<State>(
          State{open_source(address, {.depth_scale = options.metres_per_unit,
                                      .depth_topic = options.depth_topic,
                                      .color_topic = options.color_topic,
                                      .camera = options.camera})})) {}

std::int64_t Recording::frame_count() const { return state_->source->info().frames; }
double Recording::fps() const { return state_->source->info().fps; }
std::vector<std::string> Recording::warnings() const { return state_->source->info().warnings; }

Frame Recording::read(std::int64_t index) const {
  if (index < 0 || index >= frame_count())
    fail("{}: there is no frame {}; its frames are 0 to {}", state_->source->info().address, index,
         frame_count() - 1);
  return library::to_api(state_->source->read(index));
}

struct Pipeline::State {
  Preset preset;
  std::vector<std::string> planes;
  Engine engine;
  std::optional<FrameShape> checked_shape;
  bool has_history = false;  // that a change of camera would lose
  bool has_warned = false;
};

Pipeline::Pipeline(const std::string& preset, const PipelineOptions& options)
    : state_(std::make_unique<State>(
          State{load_preset(preset), options.planes,
                Engine(choose_backend(library::from_api(options.backend)).backend)})) {
  for (const std::string& setting : options.settings) override_setting(state_->preset, setting);
}

Pipeline::Pipeline(Pipeline&&) noexcept = default;
Pipeline& Pipeline::operator=(Pipeline&&) noexcept = default;
Pipeline::~Pipeline() = default;

void Pipeline::push(const Frame& frame) {
  auto& [preset, planes, engine, checked_shape, has_history, has_warned] = *state_;
  depthscope::Frame own = library::from_api(frame);
  if (const FrameShape shape = own.shape(); shape != checked_shape) {
    if (std::exchange(has_history, false) && !std::exchange(has_warned, true))
      warn(
          "a frame's cameras differ from the last one's, which restarts history each time; keep "
          "them the same, Camera::to_world included");
    checked_shape.reset();
    engine.reset();
    engine.configure(preset, {planes.empty() ? default_outputs(preset, shape) : planes});
    require_runnable(preset, engine.prepare(shape));
    checked_shape = shape;
  }
  if (backend() == Backend::cpu)
    for (StreamImage& image : own.streams)
      if (image.pixels.is_on_device) library::copy_to_host(image);
  engine.push(own);
  has_history = engine.plan()->history_key() != 0;
}

Plane Pipeline::read(const std::string& plane) {
  Engine& engine = state_->engine;
  if (const auto& kept = engine.request().wanted;
      !kept.empty() && std::ranges::count(kept, plane) == 0)
    fail("the plane '{}' is not kept; read {}, or add it to PipelineOptions::planes", plane,
         list_choices(kept));
  const PlaneView view = engine.read(plane);
  const Camera camera = library::to_api(engine.plan()->planes[engine.plan()->find(plane)].camera);
  return {static_cast<Kind>(view.kind), camera, view.data, view.pitch};
}

void Pipeline::reset() {
  state_->engine.reset();
  state_->has_history = false;
}

Backend Pipeline::backend() const {
  return state_->engine.backend().name() == "cuda" ? Backend::cuda : Backend::cpu;
}

}  // namespace depthscope::api
