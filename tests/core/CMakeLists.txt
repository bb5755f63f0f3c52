depthscope_test(core_tests depthscope::core GTest::gmock)
