depthscope_python_test(wayland_tests)
set_property(TEST wayland_tests APPEND PROPERTY ENVIRONMENT GLFW_VERSION=${DEPTHSCOPE_GLFW_VERSION})
