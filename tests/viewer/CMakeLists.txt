depthscope_test(viewer_tests depthscope::viewer)
