find_package(Eigen3 REQUIRED NO_MODULE)
depthscope_library(calibration)
target_link_libraries(depthscope_calibration PUBLIC depthscope::engine PRIVATE Eigen3::Eigen)
