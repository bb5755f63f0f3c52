cmake_minimum_required(VERSION 3.25)
project(depthscope VERSION 0.1.0 LANGUAGES C CXX)

option(DEPTHSCOPE_CUDA "Build the CUDA backend when nvcc is found" ON)
option(DEPTHSCOPE_EVERY_GPU "Compile kernels for every GPU architecture, as packages do" OFF)
option(DEPTHSCOPE_VULKAN "Build the window and the render command" ON)
option(DEPTHSCOPE_TESTS "Build the tests" OFF)
option(DEPTHSCOPE_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Where scripts/setup/onnxruntime.sh leaves a link. Installing drops it.
list(APPEND CMAKE_BUILD_RPATH ${PROJECT_BINARY_DIR}/onnxruntime)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

include(Targets)
include(Precompile)
include(Embed)
include(Cuda)

set(drawing "")
if(DEPTHSCOPE_VULKAN)
  set(drawing render interop)
endif()
foreach(folder core checks io cpu cuda track engine fusion calibration ${drawing} gpu_check app library packaging)
  add_subdirectory(${folder})
endforeach()

# Python cannot load a module that was built for another machine, or with a sanitizer.
if(SKBUILD OR (DEPTHSCOPE_TESTS AND NOT CMAKE_CROSSCOMPILING
               AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize"))
  add_subdirectory(python)
endif()

if(DEPTHSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
