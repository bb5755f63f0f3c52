#pragma once

#include <span>
#include <string_view>

namespace depthscope {

// A file compiled into the program by depthscope_embed in cmake/Embed.cmake.
struct EmbeddedFile {
  std::string_view name;
  std::string_view bytes;  // 16-byte aligned
};

}  // namespace depthscope
