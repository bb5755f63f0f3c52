depthscope_test(fusion_tests depthscope::fusion PkgConfig::highway)
