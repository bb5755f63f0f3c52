# Sets DEPTHSCOPE_HAS_CUDA. Without nvcc the build leaves the CUDA backend out.
set(DEPTHSCOPE_HAS_CUDA OFF)

if(NOT DEPTHSCOPE_CUDA)
  message(STATUS "Leaving CUDA out: configure with -DDEPTHSCOPE_CUDA=ON to build it")
  return()
endif()

find_program(DEPTHSCOPE_NVCC nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  if(NOT DEPTHSCOPE_NVCC)
    message(STATUS "Leaving CUDA out: nvcc was not found. To run on an NVIDIA GPU, install the "
                   "CUDA Toolkit (12 or later) from developer.nvidia.com and build again")
    return()
  endif()
  set(CMAKE_CUDA_COMPILER ${DEPTHSCOPE_NVCC})
endif()

if(NOT CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES OFF)
endif()
enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
  message(STATUS "Leaving CUDA out: nvcc ${CMAKE_CUDA_COMPILER_VERSION} cannot compile C++20. "
                 "Install the CUDA Toolkit (12 or later) and build in a fresh folder")
  return()
endif()
if(NOT CMAKE_CUDA_ARCHITECTURES)
  include(GpuCode)
endif()
# For a project that requires 3.25, CMake 3.25.1 fails on toolkits that no longer have nvToolsExt.
set(CMAKE_MINIMUM_REQUIRED_VERSION 3.24)
find_package(CUDAToolkit REQUIRED)

# Debian 12's CMake 3.25.1 is one release short of knowing this flag.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
set(CMAKE_CUDA_EXTENSIONS OFF)
set(CMAKE_CUDA_FLAGS_RELEASE "-O2 -DNDEBUG")
# The static runtime, which lets the program start with no driver, is linked by name in cuda/.
set(CMAKE_CUDA_RUNTIME_LIBRARY None)

set(depthscope_nvcc_flags ${depthscope_gpu_code} -fmad=false --expt-relaxed-constexpr
    -Xcompiler=-ffp-contract=off,-Wall,-Wextra,-Wno-missing-field-initializers)
if(DEPTHSCOPE_WERROR)
  list(APPEND depthscope_nvcc_flags -Werror=all-warnings -Xcompiler=-Werror)
endif()
target_compile_options(depthscope_flags INTERFACE
  "$<$<COMPILE_LANGUAGE:CUDA>:${depthscope_nvcc_flags}>")
set(DEPTHSCOPE_HAS_CUDA ON)
