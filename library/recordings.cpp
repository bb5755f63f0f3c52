#include "depthscope/rig.h"
#include "io/rig.h"
#include "library/convert.h"

namespace depthscope::api {
namespace {

SourceOptions source_options(const RecordingOptions& options) {
  return {.depth_scale = options.metres_per_unit,
          .depth_topic = options.depth_topic,
          .color_topic = options.color_topic,
          .infrared_topic = options.infrared_topic,
          .confidence_topic = options.confidence_topic,
          .camera = options.camera,
          .poses = options.poses};
}

void require_frame(const SourceInfo& info, std::int64_t index) {
  if (index < 0 || index >= info.frames)
    fail("{}: there is no frame {}; its frames are 0 to {}", info.address, index, info.frames - 1);
}

}  // namespace

struct Recording::State {
  std::shared_ptr<const Source> source;
};

Recording::Recording(const std::string& address, const RecordingOptions& options)
    : state_(std::make_shared<State>(State{open_source(address, source_options(options))})) {}

std::int64_t Recording::frame_count() const { return state_->source->info().frames; }
double Recording::fps() const { return state_->source->info().fps; }
std::vector<std::string> Recording::warnings() const { return state_->source->info().warnings; }

Frame Recording::read(std::int64_t index) const {
  require_frame(state_->source->info(), index);
  return library::to_api(state_->source->read(index));
}

struct RigRecording::State {
  Rig rig;
};

RigRecording::RigRecording(const std::vector<std::string>& addresses,
                           const RecordingOptions& options)
    : state_(std::make_shared<State>(State{open_rig(addresses, source_options(options))})) {}

std::vector<std::string> RigRecording::camera_names() const {
  std::vector<std::string> names;
  for (const RigCamera& camera : state_->rig.cameras()) names.push_back(camera.name);
  return names;
}

std::int64_t RigRecording::frame_count() const { return state_->rig.frames(); }
double RigRecording::fps() const { return state_->rig.first().info().fps; }
std::vector<std::string> RigRecording::warnings() const { return state_->rig.warnings(); }

Moment RigRecording::read(std::int64_t index) const {
  const Rig& rig = state_->rig;
  require_frame(rig.first().info(), index);
  Moment moment(rig.cameras().size());
  for (size_t camera = 0; camera < moment.size(); ++camera)
    if (const std::optional<int64_t> own = rig.frame_of(camera, index))
      moment[camera] = library::to_api(rig.cameras()[camera].source->read(*own));
  return moment;
}

}  // namespace depthscope::api
