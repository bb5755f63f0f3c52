#pragma once

#include "engine/engine.h"
#include "engine/export.h"

namespace depthscope {

// The planes that an export takes from each camera of an engine.
class OutputPlanes {
 public:
  // Configures the engine to make them. Throws Error when it cannot, for the rig's frames.
  OutputPlanes(Engine& engine, const ExportJob& job, const Rig& rig);

  [[nodiscard]] const std::vector<std::string>& names(size_t camera) const {
    return cameras_[camera].names;
  }
  // The job's, with all that the output records of it.
  [[nodiscard]] const SinkOptions& sink_options() const { return sink_; }
  // Of planes whose pixels do not line up.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  // For Sink::write_together, as frame `index`. Valid while the delivery is, until the next call.
  // Throws Error for a frame of a new shape that the preset cannot run on.
  std::span<const OutputFrame> read(const Delivery& delivery, int64_t index);

 private:
  struct Outputs {
    std::vector<std::string> names;
    std::vector<OutputPlane> planes;
  };

  void check(const Plan& plan, const Outputs& outputs) const;

  Preset preset_;
  std::string alpha_;
  SinkOptions sink_;
  std::vector<Outputs> cameras_;
  std::vector<OutputFrame> frames_;
  std::vector<std::string> warnings_;
};

}  // namespace depthscope
