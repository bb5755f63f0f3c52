# Sets depthscope_gpu_code to nvcc's options for the cards that people own. Each gets machine code,
# because a driver cannot assemble the PTX of a toolkit that is newer than itself.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  # Xavier, Orin, Grace Hopper, Thor by either of its numbers, and DGX Spark. A Jetson runs only
  # the code for its own number.
  set(cards 72 87 90 101 110 121)
else()
  # GTX 10, V100, RTX 20, A100, RTX 30, RTX 40, H100, B200 and RTX 50.
  set(cards 61 70 75 80 86 89 90 100 120)
endif()

execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code
  OUTPUT_VARIABLE known COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[0-9]+" known "${known}")
if(DEPTHSCOPE_EVERY_GPU)
  set(cards ${known})
endif()

# Compiling to PTX is the slow half, so it is done once for the cards from 7.5 on, and once for
# those before. The former is kept, for the drivers of cards that are newer than the toolkit.
set(recent_code compute_75)
set(old_code "")
foreach(card IN LISTS cards)
  if(card IN_LIST known AND card GREATER_EQUAL 75)
    list(APPEND recent_code sm_${card})
  elseif(card IN_LIST known)
    list(APPEND old_code sm_${card})
  endif()
endforeach()
list(JOIN recent_code , recent_code)
set(depthscope_gpu_code --threads=0 "-gencode=arch=compute_75,code=[${recent_code}]")
if(old_code)
  list(JOIN old_code , old_code)
  list(APPEND depthscope_gpu_code -Wno-deprecated-gpu-targets
       "-gencode=arch=compute_50,code=[${old_code}]")
endif()
