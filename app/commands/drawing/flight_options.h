#pragma once

#include "app/commands/drawing/view_options.h"
#include "app/commands/options.h"
#include "render/flight.h"

namespace depthscope {

// How the eye of `render` moves. It must outlive the parsing.
struct FlightOptions {
  std::string path;
  std::optional<float> turntable_degrees;
  std::optional<int64_t> frozen_frame;

  void add_to(Command& command);
  [[nodiscard]] bool moves() const { return !path.empty() || turntable_degrees; }
  // Throws UsageError for options that do not go together, and Error for a bad file.
  [[nodiscard]] render::Flight load(const ViewOptions& view) const;
};

// The pictures of a flight around a frozen frame, which may outnumber the source's frames. Throws
// UsageError.
render::FlightSpan frozen_span(const render::Flight& flight, const FrameRange& frames, double fps);

}  // namespace depthscope
