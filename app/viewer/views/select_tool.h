#pragma once

#include "app/viewer/views/view.h"

namespace depthscope::viewer {

// Over the last item: a click keeps a thing, and a right click or one with Shift drops it. A drag
// is left to move the view.
void use_select(const View& view, const FindSpot& spot);
// While the tool is in hand.
void draw_clicks(const View& view, const PlaceSpot& place);

}  // namespace depthscope::viewer
