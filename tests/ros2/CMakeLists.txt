find_package(FastDDS NAMES fastdds fastrtps REQUIRED)
add_executable(fast_dds_peer fast_dds_peer.cpp)
target_link_libraries(fast_dds_peer PRIVATE
  $<IF:$<TARGET_EXISTS:fastdds>,fastdds,fastrtps> depthscope_flags)
target_compile_definitions(fast_dds_peer PRIVATE FAST_DDS_MAJOR=${FastDDS_VERSION_MAJOR})
target_compile_options(fast_dds_peer PRIVATE -O0)
set_target_properties(fast_dds_peer PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

depthscope_python_test(ros2_tests)
