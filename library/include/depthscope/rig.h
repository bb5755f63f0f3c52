#pragma once

#include "depthscope/engine.h"

namespace depthscope::api {

// What a rig saw at one instant: for each camera a frame, or none where it sat that one out.
using Moment = std::vector<std::optional<Frame>>;

// Every camera of every address, in step as `depthscope process` has them. Safe to read from
// several threads.
class RigRecording {
 public:
  explicit RigRecording(const std::vector<std::string>& addresses,
                        const RecordingOptions& options = {});

  [[nodiscard]] std::vector<std::string> camera_names() const;
  // The first camera's.
  [[nodiscard]] std::int64_t frame_count() const;
  [[nodiscard]] double fps() const;
  [[nodiscard]] std::vector<std::string> warnings() const;
  [[nodiscard]] Moment read(std::int64_t index) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

// A Pipeline for several cameras, each with its own history. On CUDA they all run at once.
class RigPipeline {
 public:
  RigPipeline(const std::string& preset, std::size_t cameras, const PipelineOptions& options = {});
  RigPipeline(RigPipeline&&) noexcept;
  RigPipeline& operator=(RigPipeline&&) noexcept;
  ~RigPipeline();

  void push(const Moment& moment);
  // These throw for a camera that sat the last moment out.
  [[nodiscard]] Plane read(std::size_t camera, const std::string& plane);
  [[nodiscard]] Plane read_on_device(std::size_t camera, const std::string& plane);
  [[nodiscard]] std::optional<std::array<float, 12>> pose();
  void set(const std::string& setting);
  void reset();
  [[nodiscard]] Backend backend() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace depthscope::api
