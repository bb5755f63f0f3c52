depthscope_library(test_support)
target_link_libraries(depthscope_test_support PUBLIC depthscope::core)
file(GLOB cases CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/cases/*.toml)
depthscope_embed(depthscope_test_support embedded_cases ${cases})
