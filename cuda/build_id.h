#pragma once

#include <string>
#include <string_view>

namespace depthscope::cuda {

// The linker's identifier of the program or library that holds the kernels; empty without one.
std::string own_build_id();

// The real file name and the identifier of the loaded library whose name starts so; empty if none.
std::string library_build_id(std::string_view name);

}  // namespace depthscope::cuda
