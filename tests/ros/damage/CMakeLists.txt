# The parsers are compiled again with the sanitizers, in place of the library's own objects.
file(GLOB parsers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/io/ros/*.cpp
     ${PROJECT_SOURCE_DIR}/io/live/*.cpp)
list(FILTER parsers EXCLUDE REGEX "(websocket|realsense_feed)\\.cpp$")
add_library(sanitized_ros OBJECT ${parsers})
depthscope_group_by_folder(sanitized_ros)
set_target_properties(sanitized_ros PROPERTIES UNITY_BUILD ON EXPORT_COMPILE_COMMANDS OFF)
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
target_compile_options(sanitized_ros PUBLIC ${sanitizers} -O0 -D_GLIBCXX_ASSERTIONS)
target_link_options(sanitized_ros INTERFACE ${sanitizers})
target_link_libraries(sanitized_ros PUBLIC depthscope::io depthscope_flags)

add_executable(ros_damage damage.cpp ${PROJECT_SOURCE_DIR}/tests/fuzz/ros_fuzzer.cpp)
target_link_libraries(ros_damage PRIVATE sanitized_ros depthscope_test_support)
set_target_properties(ros_damage PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
