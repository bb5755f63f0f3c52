find_package(nlohmann_json REQUIRED GLOBAL)
pkg_check_modules(io_libraries REQUIRED IMPORTED_TARGET GLOBAL
  spng libturbojpeg libdeflate yaml-cpp libzstd liblz4 sqlite3)
find_package(BZip2 REQUIRED GLOBAL)

depthscope_library(io)
target_link_libraries(depthscope_io
  PUBLIC depthscope::core
  PRIVATE PkgConfig::io_libraries BZip2::BZip2 nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)

# The pixel loops in these files are left to the compiler to vectorise.
set_source_files_properties(demo/figure.cpp demo/sensor.cpp image/png_writer.cpp sinks/encode.cpp
  PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3>;-fno-trapping-math")
