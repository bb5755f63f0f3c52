pkg_check_modules(highway REQUIRED IMPORTED_TARGET GLOBAL libhwy)

# Highway has a unit include itself, and so its passes, once for each instruction set.
depthscope_kernel_files(passes cpu .cpp)
depthscope_units(kernels .cpp [[
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "<self>"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
]] ${passes})
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
depthscope_library(cpu ${sources} ${kernels})
depthscope_list(depthscope_cpu kernel_list.inc ${passes})
target_link_libraries(depthscope_cpu PUBLIC depthscope::core PRIVATE PkgConfig::highway)
set_target_properties(depthscope_cpu PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
# These let the compiler vectorise the loops of each_pixel-inl.h, and change no result.
target_compile_options(depthscope_cpu PRIVATE -fopenmp-simd -fno-trapping-math
  $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)

# Kernels are built for SSSE3, AVX2 and AVX-512, and chosen at run time. Highway's fallback below
# SSSE3 has no byte shuffles under GCC 12. Elsewhere they are built for the compiler's own target
# alone: NEON on aarch64, where SVE's vectors have no size that a kernel could count on.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(depthscope_cpu PRIVATE -mssse3)
  target_compile_definitions(depthscope_cpu PRIVATE
    "HWY_DISABLED_TARGETS=(~(HWY_SSSE3|HWY_AVX2|HWY_AVX3|HWY_EMU128|HWY_SCALAR))")
else()
  target_compile_definitions(depthscope_cpu PRIVATE HWY_COMPILE_ONLY_STATIC
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
endif()
# Highway marks its NEON functions so, and GCC inlines them into no constructor that is not. No
# kernel has an instruction of that extension, so a processor without it runs them too.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  target_compile_options(depthscope_cpu PRIVATE -march=armv8-a+crypto)
endif()
