# Has g++ compile these files of the current folder's targets as kernels. A misaligned wide load is
# harmless on the host but faults on a GPU.
function(depthscope_shim_kernels)
  set(options -include ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/device_side.h -O1 -g1
      -fsanitize=address,alignment -fno-sanitize-recover=all -fno-strict-aliasing
      -Wno-unknown-pragmas -Wno-maybe-uninitialized)
  depthscope_compile_apart("${options}" ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CXX)
endfunction()

# Makes a test program run its CUDA work on the stand-in.
function(depthscope_use_stand_in target)
  set_target_properties(${target} PROPERTIES DEPTHSCOPE_STAND_IN ON)
  target_link_libraries(${target} PRIVATE depthscope_cuda_shim)
endfunction()
