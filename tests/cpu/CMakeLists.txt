depthscope_test(cpu_tests depthscope::cpu PkgConfig::highway)
