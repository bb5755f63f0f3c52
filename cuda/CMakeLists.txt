add_library(depthscope_cuda STATIC)
add_library(depthscope::cuda ALIAS depthscope_cuda)
depthscope_expose(depthscope_cuda cuda)
target_link_libraries(depthscope_cuda PUBLIC depthscope::core PRIVATE depthscope_flags)

if(NOT DEPTHSCOPE_HAS_CUDA)
  target_sources(depthscope_cuda PRIVATE absent/absent.cpp)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
target_sources(depthscope_cuda PRIVATE ${sources})
target_include_directories(depthscope_cuda SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
depthscope_kernel_files(passes cuda .cu)
depthscope_list(depthscope_cuda cuda_pass_list.inc ${passes})

depthscope_group_by_folder(depthscope_cuda)
depthscope_reuse_headers(depthscope_cuda optimised)

depthscope_units(kernels .cu "" ${passes})
add_library(depthscope_cuda_kernels STATIC ${kernels})
depthscope_expose(depthscope_cuda_kernels cuda)
target_link_libraries(depthscope_cuda_kernels
  PRIVATE depthscope::core depthscope_flags CUDA::cudart_static)
# clang-tidy cannot read nvcc's command lines; it sees these files through tests/cuda_shim.
set_target_properties(depthscope_cuda_kernels PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# A test program with the property DEPTHSCOPE_STAND_IN brings its own kernels and runtime.
target_link_libraries(depthscope_cuda
  INTERFACE $<$<NOT:$<BOOL:$<TARGET_PROPERTY:DEPTHSCOPE_STAND_IN>>>:depthscope_cuda_kernels>)
