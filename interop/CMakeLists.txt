depthscope_library(interop)
target_link_libraries(depthscope_interop
  PUBLIC depthscope::core depthscope::render depthscope::engine
  PRIVATE depthscope::cpu)
