depthscope_test(render_tests depthscope::interop)

add_executable(draw_bench ${PROJECT_SOURCE_DIR}/bench/draw_bench.cpp)
target_link_libraries(draw_bench PRIVATE depthscope::engine depthscope::render depthscope_flags)
