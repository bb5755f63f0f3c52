depthscope_python_test(library_tests)

# The tests build these against the installed package. They are named here so that they are linted.
add_library(consumers OBJECT EXCLUDE_FROM_ALL consumer/consumer.cpp ../../examples/filter_frames.cpp)
set_target_properties(consumers PROPERTIES UNITY_BUILD OFF)
target_include_directories(consumers PRIVATE ${PROJECT_SOURCE_DIR}/library/include)
if(DEPTHSCOPE_HAS_CUDA)
  target_sources(consumers PRIVATE ../../examples/show_cuda_buffer.cpp)
  target_include_directories(consumers SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()
