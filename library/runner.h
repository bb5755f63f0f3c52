#pragma once

#include "engine/engine.h"
#include "library/convert.h"

namespace depthscope::library {

// What the pipelines of C++ and Python are: an engine that refuses a chain which cannot run.
class Runner {
 public:
  Runner(const std::string& preset, size_t cameras, const api::PipelineOptions& options);
  Runner(Preset preset, size_t cameras, const api::PipelineOptions& options);

  // `frame_of` gives each of `count` cameras' frames, or null.
  void push(size_t count, const std::function<const api::Frame*(size_t camera)>& frame_of);
  void push(const Moment& moment);
  api::Plane read(size_t camera, const std::string& plane, Place place);
  [[nodiscard]] std::optional<std::array<float, 12>> pose() {
    for (const CameraResult& result : engine_.finish())
      if (result && result.pose) return matrix_of(*result.pose);
    return std::nullopt;
  }
  void set(const std::string& setting);
  void reset() { engine_.reset(); }
  [[nodiscard]] api::Backend backend() const {
    return engine_.is_on_cpu() ? api::Backend::cpu : api::Backend::cuda;
  }
  [[nodiscard]] const Preset& preset() const { return preset_; }
  [[nodiscard]] Engine& engine() { return engine_; }

 private:
  template <class Work>
  void naming(size_t camera, const Work& work) const;
  void accept(size_t camera, const Frame& frame);
  void plan_for(size_t camera, const FrameShape& shape);

  Preset preset_;
  std::vector<std::string> planes_;
  WarningListener on_warning_;
  std::vector<std::optional<FrameShape>> shapes_;  // that each camera's chain is known to run on
  Engine engine_;
  Moment moment_;  // kept for its memory
  bool has_warned_ = false;
};

}  // namespace depthscope::library
