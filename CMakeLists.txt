cmake_minimum_required(VERSION 3.25)
project(depthscope VERSION 0.1.0 LANGUAGES C CXX)

option(DEPTHSCOPE_CUDA "Build the CUDA backend when nvcc is found" ON)
option(DEPTHSCOPE_TESTS "Build the tests" OFF)
option(DEPTHSCOPE_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Targets)
include(Embed)
include(Cuda)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

foreach(folder core io cpu cuda engine render interop app)
  add_subdirectory(${folder})
endforeach()

if(DEPTHSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
