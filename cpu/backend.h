#pragma once

#include "core/backend.h"

namespace depthscope::cpu {

std::unique_ptr<Backend> make_backend();

}  // namespace depthscope::cpu
