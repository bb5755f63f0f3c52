# The program itself need not have librealsense: this test compiles the feed with the build that
# scripts/setup/ros-peers.sh installs, in place of the library's own object.
# find_package() is avoided, since its cached result would link the program to that build too.
find_library(peer_realsense realsense2 NO_CACHE HINTS $ENV{XDG_CACHE_HOME} $ENV{HOME}/.cache
             PATH_SUFFIXES depthscope/peers/realsense/lib)
if(NOT peer_realsense)
  message(STATUS "Leaving out realsense_test: run scripts/setup/ros-peers.sh")
  return()
endif()
depthscope_test(realsense_test depthscope::io ${peer_realsense})
cmake_path(GET peer_realsense PARENT_PATH folder)
target_include_directories(realsense_test SYSTEM PRIVATE ${folder}/../include)
target_sources(realsense_test PRIVATE ${PROJECT_SOURCE_DIR}/io/live/realsense_feed.cpp)
target_compile_definitions(realsense_test PRIVATE DEPTHSCOPE_HAS_REALSENSE)
target_link_options(realsense_test PRIVATE LINKER:--allow-shlib-undefined)
