if(NOT DEPTHSCOPE_HAS_CUDA)
  return()
endif()
include(Shim.cmake)
find_package(Boost CONFIG REQUIRED COMPONENTS context)

# The stand-in CUDA runtime, and the product's .cu files as g++ compiles them.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
depthscope_kernel_files(passes cuda .cu)
depthscope_units(kernels .cu "" ${passes})
add_library(depthscope_cuda_shim STATIC ${sources} ${kernels})
# The handle types of CUDA are defined here with members that are private to their files.
set_target_properties(depthscope_cuda_shim PROPERTIES UNITY_BUILD OFF)
depthscope_reuse_headers(depthscope_cuda_shim optimised)
depthscope_expose(depthscope_cuda_shim tests/cuda_shim)
target_link_libraries(depthscope_cuda_shim
  PUBLIC depthscope::cuda PRIVATE Boost::context depthscope_flags)
target_link_options(depthscope_cuda_shim INTERFACE -fsanitize=address,undefined)
# Whatever links the backend after this library needs it again.
target_link_libraries(depthscope_cuda
  INTERFACE $<$<BOOL:$<TARGET_PROPERTY:DEPTHSCOPE_STAND_IN>>:depthscope_cuda_shim>)

depthscope_shim_kernels(${kernels})
