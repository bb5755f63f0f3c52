find_package(meshoptimizer REQUIRED GLOBAL)
pkg_check_modules(tinygltf REQUIRED IMPORTED_TARGET GLOBAL tinygltf)

file(GLOB sources CONFIGURE_DEPENDS *.cpp cpu/*.cpp)
if(DEPTHSCOPE_HAS_CUDA)
  list(APPEND sources cuda/cuda_volume.cpp)
else()
  list(APPEND sources absent/cuda_volume.cpp)
endif()
depthscope_library(fusion ${sources})
target_link_libraries(depthscope_fusion
  PUBLIC depthscope::engine
  PRIVATE PkgConfig::highway PkgConfig::tinygltf meshoptimizer::meshoptimizer)

set_target_properties(depthscope_fusion PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

# Built for the same instruction sets as the passes' kernels.
get_target_property(options depthscope_cpu COMPILE_OPTIONS)
get_target_property(definitions depthscope_cpu COMPILE_DEFINITIONS)
depthscope_compile_apart("${options}" cpu/update_block.cpp)
set_source_files_properties(cpu/update_block.cpp PROPERTIES COMPILE_DEFINITIONS "${definitions}")
depthscope_compile_apart(-O0 glb_file.cpp)

if(NOT DEPTHSCOPE_HAS_CUDA)
  return()
endif()
# As with the passes' kernels, a test program with the property DEPTHSCOPE_STAND_IN brings its own.
add_library(depthscope_fusion_kernels STATIC cuda/kernels.cu)
depthscope_expose(depthscope_fusion_kernels fusion)
target_link_libraries(depthscope_fusion_kernels PRIVATE depthscope::cuda depthscope_flags)
set_target_properties(depthscope_fusion_kernels PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(depthscope_fusion
  INTERFACE $<$<NOT:$<BOOL:$<TARGET_PROPERTY:DEPTHSCOPE_STAND_IN>>>:depthscope_fusion_kernels>)
