depthscope_library(engine)
target_link_libraries(depthscope_engine PUBLIC depthscope::core depthscope::io depthscope::cpu
                      depthscope::cuda depthscope::track depthscope::checks)
