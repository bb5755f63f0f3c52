#pragma once

#include "core/pass.h"

namespace depthscope {

// "color → color, depth → depth"
std::string signatures_text(const Pass& pass);

// The pass reference in Markdown, from the declarations.
std::string pass_reference();

}  // namespace depthscope
