#pragma once

#include "core/click.h"
#include "core/stage_object.h"

namespace depthscope::selection {

// The parameter block of a `select` step.
struct Choices {
  std::array<Click, max_clicks> keep, drop;
  size_t keep_count = 0, drop_count = 0;
  bool follows_camera = false;
};

std::unique_ptr<StageObject> make_selector(const Camera& camera);

}  // namespace depthscope::selection
