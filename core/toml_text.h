#pragma once

#include <string>
#include <string_view>

namespace depthscope {

// `text` as a quoted TOML string on one line.
std::string toml_string(std::string_view text);

}  // namespace depthscope
