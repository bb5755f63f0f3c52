file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
if(NOT DEPTHSCOPE_HAS_CUDA)
  set(sources gpu_check.cpp report.cpp absent/cuda.cpp)
elseif(DEPTHSCOPE_VULKAN)
  file(GLOB screen CONFIGURE_DEPENDS screen/*.cpp)
  list(APPEND sources ${screen})
else()
  list(APPEND sources absent/screen.cpp)
endif()
depthscope_library(gpu_check ${sources})
depthscope_unoptimised(depthscope_gpu_check)
set_target_properties(depthscope_gpu_check PROPERTIES UNITY_BUILD_MODE BATCH UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(depthscope_gpu_check PRIVATE DEPTHSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(depthscope_gpu_check
  PUBLIC depthscope::fusion $<TARGET_NAME_IF_EXISTS:depthscope::interop>
  PRIVATE depthscope_library ${CMAKE_DL_LIBS})
if(NOT DEPTHSCOPE_HAS_CUDA)
  return()
endif()

# As with the passes' kernels, a test program with the property DEPTHSCOPE_STAND_IN brings its own.
add_library(depthscope_baseline STATIC baseline.cu)
depthscope_expose(depthscope_baseline gpu_check)
target_link_libraries(depthscope_baseline PRIVATE depthscope::cuda depthscope_flags)
set_target_properties(depthscope_baseline PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(depthscope_gpu_check
  INTERFACE $<$<NOT:$<BOOL:$<TARGET_PROPERTY:DEPTHSCOPE_STAND_IN>>>:depthscope_baseline>)

# The same check as a small program of its own, for scripts/bundle-gpu-check.sh.
add_executable(gpu-check main.cpp)
target_link_libraries(gpu-check PRIVATE depthscope::gpu_check depthscope_flags)
# The bundle's libraries lie beside it. Unlike a RUNPATH, an RPATH also serves theirs.
target_link_options(gpu-check PRIVATE LINKER:--as-needed,--disable-new-dtags)
set_target_properties(gpu-check PROPERTIES BUILD_RPATH "$ORIGIN/lib")
