#pragma once

#include "render/instance.h"

namespace depthscope::shim {

// Joins lavapipe to the stand-in runtime, by taking the place of some of volk's functions. Exported
// images are really mapped and written. Timelines, which lavapipe cannot export, are signalled and
// waited for on the host. Who owns each image is followed through barriers, submits, waits and
// signals, and a broken rule becomes a violation.
// Call it once for each new instance. It gives the stand-in lavapipe's UUID.
void spy_on(const render::Instance& instance);

}  // namespace depthscope::shim
