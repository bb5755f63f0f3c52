depthscope_test(cpu_tests depthscope::cpu PkgConfig::highway PkgConfig::io_libraries)
target_compile_definitions(cpu_tests PRIVATE
  DEPTHSCOPE_DIGESTS="${CMAKE_CURRENT_SOURCE_DIR}/digests.txt")
