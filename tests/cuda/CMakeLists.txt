if(NOT DEPTHSCOPE_HAS_CUDA)
  return()
endif()
include(../cuda_shim/Shim.cmake)
depthscope_test(cuda_tests depthscope::fusion)
depthscope_use_stand_in(cuda_tests)
depthscope_expose(cuda_tests tests/cuda)
set(kernels probes.cu ${PROJECT_SOURCE_DIR}/fusion/cuda/kernels.cu)
target_sources(cuda_tests PRIVATE ${kernels})
depthscope_shim_kernels(${kernels})

# How many kernels nvcc made, so that a test can show that each is checked before its first use.
add_custom_command(OUTPUT kernel_symbols.txt
  COMMAND ${CMAKE_NM} --demangle $<TARGET_FILE:depthscope_cuda_kernels> > kernel_symbols.txt
  DEPENDS depthscope_cuda_kernels VERBATIM)
target_sources(cuda_tests PRIVATE kernel_symbols.txt)
target_compile_definitions(cuda_tests PRIVATE
  DEPTHSCOPE_KERNEL_SYMBOLS="${CMAKE_CURRENT_BINARY_DIR}/kernel_symbols.txt")
