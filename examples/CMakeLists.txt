# A project of its own, built against the installed package:
#   cmake -S examples -B build/examples && cmake --build build/examples
cmake_minimum_required(VERSION 3.25)
project(depthscope_examples LANGUAGES CXX)

find_package(depthscope 0.1 REQUIRED)

add_executable(filter_frames filter_frames.cpp)
target_link_libraries(filter_frames PRIVATE depthscope::engine)

find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND)
  add_executable(show_cuda_buffer show_cuda_buffer.cpp)
  target_link_libraries(show_cuda_buffer PRIVATE depthscope::viewer CUDA::cudart_static)
endif()
