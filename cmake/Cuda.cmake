# Sets DEPTHSCOPE_HAS_CUDA. Without nvcc the build leaves the CUDA backend out.
set(DEPTHSCOPE_HAS_CUDA OFF)
