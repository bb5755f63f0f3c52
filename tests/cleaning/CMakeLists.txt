depthscope_test(cleaning_tests depthscope::engine)
depthscope_expose(cleaning_tests tests/cleaning)
