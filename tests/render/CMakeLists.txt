depthscope_test(render_tests depthscope::interop)

add_test(NAME render_tests_as_gpu COMMAND render_tests)
set_tests_properties(render_tests_as_gpu PROPERTIES TIMEOUT 600 ENVIRONMENT DEPTHSCOPE_AS_GPU=1)
