find_package(glfw3 3.3 REQUIRED)
set(DEPTHSCOPE_GLFW_VERSION ${glfw3_VERSION} CACHE INTERNAL "")
pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui)
find_path(INTER_FOLDER Inter-Regular.otf PATHS /usr/share/fonts/opentype/inter REQUIRED)

depthscope_library(viewer)
depthscope_embed(depthscope_viewer embedded_fonts
  ${INTER_FOLDER}/Inter-Regular.otf ${INTER_FOLDER}/Inter-SemiBold.otf)
target_compile_definitions(depthscope_viewer PRIVATE GLFW_INCLUDE_NONE IMGUI_DEFINE_MATH_OPERATORS)
depthscope_unoptimised(depthscope_viewer)
# It visits every triangle.
depthscope_compile_apart($<$<CONFIG:Release>:-O2> screen/ui_painter.cpp)
target_link_libraries(depthscope_viewer PUBLIC depthscope::interop depthscope::fusion depthscope::calibration
  PRIVATE glfw PkgConfig::IMGUI)
set_target_properties(depthscope_viewer PROPERTIES UNITY_BUILD ON)
