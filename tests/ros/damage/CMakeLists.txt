# The parsers are compiled again with the sanitizers, in place of the library's own objects.
file(GLOB parsers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/io/ros/*.cpp
     ${PROJECT_SOURCE_DIR}/io/live/*.cpp)
list(FILTER parsers EXCLUDE REGEX "(websocket|realsense_feed)\\.cpp$")
add_executable(ros_damage damage.cpp ${PROJECT_SOURCE_DIR}/tests/fuzz/ros_fuzzer.cpp ${parsers})
depthscope_group_by_folder(ros_damage)
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
target_compile_options(ros_damage PRIVATE ${sanitizers} -O0 -D_GLIBCXX_ASSERTIONS)
target_link_options(ros_damage PRIVATE ${sanitizers})
target_link_libraries(ros_damage PRIVATE depthscope::io depthscope_test_support depthscope_flags)
set_target_properties(ros_damage PROPERTIES UNITY_BUILD ON
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
