pkg_check_modules(highway REQUIRED IMPORTED_TARGET GLOBAL libhwy)

depthscope_library(cpu)
# Highway has each kernel's file include itself, once for each instruction set.
set_target_properties(depthscope_cpu PROPERTIES UNITY_BUILD OFF)
depthscope_list(depthscope_cpu kernel_list.inc passes/*.cpp)
target_link_libraries(depthscope_cpu PUBLIC depthscope::core PRIVATE PkgConfig::highway)

# Kernels are built for SSSE3, AVX2 and AVX-512, and chosen at run time. Highway's fallback below
# SSSE3 has no byte shuffles under GCC 12.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(depthscope_cpu PRIVATE -mssse3)
  target_compile_definitions(depthscope_cpu PRIVATE
    "HWY_DISABLED_TARGETS=(HWY_SSE4|HWY_AVX3_DL)")
endif()
