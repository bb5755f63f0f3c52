#include "depthscope/rig.h"
#include "library/runner.h"

namespace depthscope::api {

struct Pipeline::State : library::Runner {
  using Runner::Runner;
};

Pipeline::Pipeline(const std::string& preset, const PipelineOptions& options)
    : state_(std::make_unique<State>(preset, 1, options)) {}
Pipeline::Pipeline(Pipeline&&) noexcept = default;
Pipeline& Pipeline::operator=(Pipeline&&) noexcept = default;
Pipeline::~Pipeline() = default;

void Pipeline::push(const Frame& frame) {
  state_->push(1, [&](size_t /*camera*/) { return &frame; });
}
Plane Pipeline::read(const std::string& plane) { return state_->read(0, plane, Place::host); }
Plane Pipeline::read_on_device(const std::string& plane) {
  return state_->read(0, plane, Place::device);
}
std::optional<std::array<float, 12>> Pipeline::pose() { return state_->pose(); }
void Pipeline::set(const std::string& setting) { state_->set(setting); }
void Pipeline::reset() { state_->reset(); }
Backend Pipeline::backend() const { return state_->backend(); }

struct RigPipeline::State : library::Runner {
  using Runner::Runner;
};

RigPipeline::RigPipeline(const std::string& preset, std::size_t cameras,
                         const PipelineOptions& options)
    : state_(std::make_unique<State>(preset, cameras, options)) {}
RigPipeline::RigPipeline(RigPipeline&&) noexcept = default;
RigPipeline& RigPipeline::operator=(RigPipeline&&) noexcept = default;
RigPipeline::~RigPipeline() = default;

void RigPipeline::push(const Moment& moment) {
  state_->push(moment.size(),
               [&](size_t camera) { return moment[camera] ? &*moment[camera] : nullptr; });
}
Plane RigPipeline::read(std::size_t camera, const std::string& plane) {
  return state_->read(camera, plane, Place::host);
}
Plane RigPipeline::read_on_device(std::size_t camera, const std::string& plane) {
  return state_->read(camera, plane, Place::device);
}
std::optional<std::array<float, 12>> RigPipeline::pose() { return state_->pose(); }
void RigPipeline::set(const std::string& setting) { state_->set(setting); }
void RigPipeline::reset() { state_->reset(); }
Backend RigPipeline::backend() const { return state_->backend(); }

}  // namespace depthscope::api
