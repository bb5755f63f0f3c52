#pragma once

#include "app/viewer/views/view.h"

namespace depthscope::viewer {

// Over the last item: a click sets what the dropper in hand is for.
void use_dropper(const View& view, const FindSpot& spot);

}  // namespace depthscope::viewer
