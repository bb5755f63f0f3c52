if(NOT DEPTHSCOPE_HAS_CUDA)
  return()
endif()

# All but the entry point and the baseline's kernels, so that tests/interop can run it emulated.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(depthscope_gpu_check STATIC ${sources})
depthscope_expose(depthscope_gpu_check tests/gpu_check)
depthscope_expose(depthscope_gpu_check tests/cuda)
target_compile_definitions(depthscope_gpu_check PRIVATE DEPTHSCOPE_VERSION="${PROJECT_VERSION}")
target_compile_options(depthscope_gpu_check PRIVATE -O0)
target_link_libraries(depthscope_gpu_check
  PUBLIC depthscope::interop depthscope_test_support PRIVATE depthscope_flags ${CMAKE_DL_LIBS})

add_library(depthscope_baseline OBJECT baseline.cu)
target_link_libraries(depthscope_baseline PRIVATE depthscope_gpu_check depthscope_flags)
set_target_properties(depthscope_baseline PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_executable(gpu-check main.cpp)
target_link_libraries(gpu-check PRIVATE depthscope_baseline depthscope_gpu_check depthscope_flags)
# The bundle's libraries lie beside it. Unlike a RUNPATH, an RPATH also serves theirs.
target_link_options(gpu-check PRIVATE LINKER:--as-needed,--disable-new-dtags)
set_target_properties(gpu-check PROPERTIES BUILD_RPATH "$ORIGIN/lib")

add_test(NAME gpu_check_bundle
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/bundle_test.sh ${PROJECT_BINARY_DIR})
