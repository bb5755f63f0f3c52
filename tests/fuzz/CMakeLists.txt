# Each NAME_fuzzer.cpp becomes tests/bin/NAME_fuzzer. libFuzzer drives it in the `fuzz` preset, and
# damage.cpp everywhere else.
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_library(fuzz_driver INTERFACE)
  target_link_options(fuzz_driver INTERFACE -fsanitize=fuzzer)
else()
  add_library(fuzz_driver STATIC damage.cpp)
  depthscope_expose(fuzz_driver tests/fuzz)
  target_link_libraries(fuzz_driver PRIVATE depthscope::io depthscope_flags)
  depthscope_python_test(damage_tests)
endif()

file(GLOB parsers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/io/ros/*.cpp
     ${PROJECT_SOURCE_DIR}/io/live/*.cpp)
list(FILTER parsers EXCLUDE REGEX "(websocket|realsense_feed)\\.cpp$")
depthscope_sanitized_copy(sanitized_ros ${parsers})

add_custom_target(fuzzers)
foreach(name bridge file preset ros)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
  depthscope_expose(${name}_fuzzer tests/fuzz)
  target_compile_options(${name}_fuzzer PRIVATE -O0)
  target_link_libraries(${name}_fuzzer
    PRIVATE fuzz_driver depthscope::io depthscope_test_support depthscope_flags)
  set_target_properties(${name}_fuzzer PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  add_dependencies(fuzzers ${name}_fuzzer)
endforeach()
target_link_libraries(bridge_fuzzer PRIVATE sanitized_ros)
target_link_libraries(preset_fuzzer PRIVATE depthscope::cpu)
target_link_libraries(ros_fuzzer PRIVATE sanitized_ros)
depthscope_expose(file_fuzzer tests/io)
