#include "library/runner.h"

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "io/recording.h"

namespace depthscope::library {
namespace {

Preset with_settings(Preset preset, const std::vector<std::string>& settings) {
  for (const std::string& setting : settings) override_setting(preset, setting);
  return preset;
}

size_t checked_count(size_t cameras) {
  if (cameras < 1 || cameras > max_cameras)
    fail("a rig has 1 to {} cameras, not {}", max_cameras, cameras);
  return cameras;
}

}  // namespace

Runner::Runner(const std::string& preset, size_t cameras, const api::PipelineOptions& options)
    : Runner(load_preset(preset), cameras, options) {}

Runner::Runner(Preset preset, size_t cameras, const api::PipelineOptions& options)
    : preset_(with_settings(std::move(preset), options.settings)),
      planes_(options.planes),
      on_warning_(options.on_warning ? options.on_warning : warn),
      shapes_(checked_count(cameras)),
      engine_(choose_backend(from_api(options.backend)).make_backend, cameras, on_warning_) {}

template <class Work>
void Runner::naming(size_t camera, const Work& work) const try {
  work();
} catch (const Error& error) {
  if (shapes_.size() == 1) throw;
  fail("camera {}: {}", camera, error.what());
}

void Runner::push(size_t count, const std::function<const api::Frame*(size_t camera)>& frame_of) {
  moment_.frames.resize(count);
  for (size_t camera = 0; camera < std::min(count, shapes_.size()); ++camera) {
    std::optional<Frame>& own = moment_.frames[camera];
    const api::Frame* given = frame_of(camera);
    if (given == nullptr) {
      own.reset();
      continue;
    }
    naming(camera, [&] { from_api(*given, own ? *own : own.emplace()); });
  }
  push(moment_);
}

void Runner::push(const Moment& moment) {
  for (size_t camera = 0; camera < std::min(moment.frames.size(), shapes_.size()); ++camera)
    if (moment.frames[camera]) naming(camera, [&] { accept(camera, *moment.frames[camera]); });
  engine_.push(moment);
}

void Runner::accept(size_t camera, const Frame& frame) {
  std::optional<FrameShape>& known = shapes_[camera];
  if (known && frame.has_shape(*known)) return;
  const FrameShape shape = frame.shape();
  const CameraChain& chain = engine_.chain(camera);
  const bool loses_history = known && chain.has_open_frame() && chain.plan()->history_key() != 0 &&
                             !carries_history(*known, shape);
  known.reset();
  plan_for(camera, shape);
  known = shape;
  if (loses_history && !std::exchange(has_warned_, true))
    on_warning_(
        "a frame's cameras differ from the last one's, which restarts history each time; keep "
        "them the same, and give a moving camera's place as the frame's pose");
}

void Runner::plan_for(size_t camera, const FrameShape& shape) {
  CameraChain& chain = engine_.chain(camera);
  chain.configure(preset_, {planes_.empty() ? default_outputs(preset_, shape) : planes_});
  require_runnable(preset_, chain.prepare(shape));
}

void Runner::set(const std::string& setting) {
  const auto plan_all = [&] {
    for (size_t camera = 0; camera < shapes_.size(); ++camera)
      if (shapes_[camera]) plan_for(camera, *shapes_[camera]);
  };
  Preset before = preset_;
  try {
    override_setting(preset_, setting);
    plan_all();
  } catch (const Error&) {
    preset_ = std::move(before);
    plan_all();
    throw;
  }
}

api::Plane Runner::read(size_t camera, const std::string& plane, Place place) {
  if (camera >= shapes_.size())
    fail("there is no camera {}; the rig's are 0 to {}", camera, shapes_.size() - 1);
  if (const auto& kept = engine_.chain(camera).request().wanted;
      !kept.empty() && std::ranges::count(kept, plane) == 0)
    fail("the plane '{}' is not kept; read {}, or add it to PipelineOptions::planes", plane,
         list_choices(kept));
  const DeliveredPlane delivered = engine_.deliver_plane(plane, camera, place);
  const Result& pixels = delivered.pixels;
  return {static_cast<api::Kind>(pixels.kind),
          to_api(delivered.camera),
          pixels.data,
          pixels.pitch,
          pixels.owner,
          place == Place::device};
}

}  // namespace depthscope::library
