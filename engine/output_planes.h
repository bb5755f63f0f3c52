#pragma once

#include "engine/engine.h"
#include "engine/export.h"

namespace depthscope {

// The planes that an export takes from one camera's engine.
class OutputPlanes {
 public:
  // Configures the engine to make them. Throws Error when it cannot, for frames of this shape.
  OutputPlanes(Engine& engine, const ExportJob& job, const FrameShape& shape);

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  // When the planes' pixels do not line up.
  [[nodiscard]] const std::optional<std::string>& warning() const { return warning_; }
  // Of the frame that the engine ran last, and valid until it runs another.
  OutputFrame read(const Frame& frame);

 private:
  [[nodiscard]] const PlaneInfo& info_of(const std::string& name) const;
  void check_alpha() const;

  Engine& engine_;
  std::vector<std::string> names_;
  std::string alpha_;
  std::vector<OutputPlane> planes_;
  std::optional<std::string> warning_;
};

// The job's sink, with the preset to record and the files of the preset to leave alone.
SinkOptions sink_options_of(const ExportJob& job);

}  // namespace depthscope
