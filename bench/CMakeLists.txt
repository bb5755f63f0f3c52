if(DEPTHSCOPE_VULKAN)
  add_executable(draw_bench draw_bench.cpp)
  target_link_libraries(draw_bench PRIVATE depthscope::engine depthscope::render depthscope_flags)
endif()

add_executable(seek_recording seek_recording.cpp)
target_link_libraries(seek_recording PRIVATE depthscope::io depthscope_flags)

add_subdirectory(passes)

add_executable(fuse_bench EXCLUDE_FROM_ALL fuse_bench.cpp)
target_link_libraries(fuse_bench PRIVATE depthscope::fusion depthscope_flags)

add_executable(track_bench EXCLUDE_FROM_ALL track_bench.cpp)
target_link_libraries(track_bench PRIVATE depthscope::engine depthscope_flags)

add_executable(network_bench EXCLUDE_FROM_ALL network_bench.cpp)
target_link_libraries(network_bench PRIVATE depthscope::engine depthscope_flags)

add_executable(library_call EXCLUDE_FROM_ALL library_call.cpp)
target_include_directories(library_call PRIVATE ${PROJECT_SOURCE_DIR}/library/include)
target_link_libraries(library_call PRIVATE depthscope_engine_api depthscope_flags)

add_executable(cutout_bench EXCLUDE_FROM_ALL cutout_bench.cpp)
target_link_libraries(cutout_bench PRIVATE depthscope::engine depthscope_flags)
