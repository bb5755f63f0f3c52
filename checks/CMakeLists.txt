depthscope_library(checks)
target_link_libraries(depthscope_checks PUBLIC depthscope::core)
file(GLOB cases CONFIGURE_DEPENDS cases/*.toml)
depthscope_embed(depthscope_checks embedded_cases ${cases})
