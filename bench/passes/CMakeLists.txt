find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv4)
if(NOT OPENCV_INCLUDE_DIR)
  message(STATUS "Leaving pass_bench out: it needs libopencv-imgproc-dev")
  return()
endif()

add_executable(pass_bench main.cpp opencv_peer.cpp realsense_peer.cpp)
depthscope_expose(pass_bench bench/passes)
target_include_directories(pass_bench SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
target_link_libraries(pass_bench PRIVATE depthscope::engine depthscope_flags opencv_imgproc opencv_core)

# Where scripts/setup/ros-peers.sh puts it, besides the usual places.
find_library(REALSENSE_LIBRARY realsense2 PATHS $ENV{XDG_CACHE_HOME} $ENV{HOME}/.cache
             PATH_SUFFIXES depthscope/peers/realsense/lib)
if(REALSENSE_LIBRARY)
  cmake_path(GET REALSENSE_LIBRARY PARENT_PATH folder)
  target_include_directories(pass_bench SYSTEM PRIVATE ${folder}/../include)
  # conda-forge's build needs the newer C++ library beside it.
  file(GLOB own_libstdcxx ${folder}/libstdc++.so.6)
  target_link_libraries(pass_bench PRIVATE ${REALSENSE_LIBRARY} ${own_libstdcxx})
  target_compile_definitions(pass_bench PRIVATE DEPTHSCOPE_HAS_REALSENSE)
endif()
