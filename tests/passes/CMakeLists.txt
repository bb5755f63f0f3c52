depthscope_test(pass_tests depthscope::engine)
depthscope_expose(pass_tests tests/passes)
