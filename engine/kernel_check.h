#pragma once

#include "cuda/backend.h"

namespace depthscope {

// Where a kernel's results are taken from.
enum class Outlet { planes, surfaces_too };

// "sdf + feather", for a position in cuda::kernel_types().
std::string kernel_name(int kernel);

// No multiple of a block or a tile, and more than one of each.
inline constexpr Size kernel_check_size{139, 75};

// Runs the kernel in each way that chain_cases() use it, on every raw format. Throws cuda::Failure,
// naming the kernel at fault, unless every byte equals the CPU backend's.
void check_kernel(const cuda::Device& device, int kernel, Outlet outlet,
                  Size size = kernel_check_size);

}  // namespace depthscope
