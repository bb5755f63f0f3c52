find_package(nlohmann_json REQUIRED GLOBAL)
pkg_check_modules(io_libraries REQUIRED IMPORTED_TARGET GLOBAL
  spng libturbojpeg libdeflate yaml-cpp libzstd liblz4 sqlite3 libtiff-4 libzip zlib)
find_package(BZip2 REQUIRED GLOBAL)

depthscope_library(io)
target_link_libraries(depthscope_io
  PUBLIC depthscope::core
  PRIVATE PkgConfig::io_libraries BZip2::BZip2 nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)

# The pixel loops in these files are left to the compiler to vectorise.
depthscope_compile_apart("$<$<CONFIG:Release>:-O3>;-fno-trapping-math"
  demo/figure.cpp demo/moving_view.cpp demo/sensor.cpp
  image/png_writer.cpp sinks/encode.cpp image/image.cpp
  image/plain_png.cpp image/yuv.cpp ros/ros2_messages.cpp)

pkg_check_modules(cyclone REQUIRED CycloneDDS>=0.10)
target_include_directories(depthscope_io SYSTEM PRIVATE ${cyclone_INCLUDE_DIRS})
target_link_libraries(depthscope_io PRIVATE ${cyclone_LINK_LIBRARIES})

include(FFmpeg)
target_link_libraries(depthscope_io PRIVATE depthscope_ffmpeg)

option(DEPTHSCOPE_OPENEXR "Read EXR depth through OpenEXR, when it is found" ON)
if(DEPTHSCOPE_OPENEXR)
  pkg_check_modules(openexr IMPORTED_TARGET GLOBAL OpenEXR)
endif()
if(DEPTHSCOPE_OPENEXR AND openexr_FOUND)
  target_link_libraries(depthscope_io PRIVATE PkgConfig::openexr)
  target_compile_definitions(depthscope_io PRIVATE DEPTHSCOPE_HAS_OPENEXR)
else()
  message(STATUS "Leaving EXR out: it needs libopenexr-dev and -DDEPTHSCOPE_OPENEXR=ON")
endif()

find_package(Boost CONFIG REQUIRED)
target_include_directories(depthscope_io SYSTEM PRIVATE ${Boost_INCLUDE_DIRS})
# Optimising Beast takes long, and the time of a frame is spent in the kernel.
depthscope_compile_apart(-O0 live/websocket.cpp)

# An object of its own, which a test replaces with one that has librealsense.
set_property(SOURCE live/realsense_feed.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
find_package(realsense2 QUIET GLOBAL)
if(realsense2_FOUND)
  target_link_libraries(depthscope_io PRIVATE realsense2::realsense2)
  # conda-forge's build needs a newer C++ library, which is found beside it at run time.
  target_link_options(depthscope_io INTERFACE LINKER:--allow-shlib-undefined)
  set_property(SOURCE live/realsense_feed.cpp PROPERTY COMPILE_DEFINITIONS DEPTHSCOPE_HAS_REALSENSE)
else()
  message(STATUS "Leaving realsense: out: it needs librealsense, or -Drealsense2_DIR to find it")
endif()
