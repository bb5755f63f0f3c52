# The parsers are compiled again with the sanitizers, in place of the library's own objects.
set(io ${PROJECT_SOURCE_DIR}/io)
file(GLOB parsers CONFIGURE_DEPENDS ${io}/ros/*.cpp)
list(FILTER parsers EXCLUDE REGEX "(mcap_writer|ros2_messages)\\.cpp$")
add_executable(ros_damage damage.cpp ${PROJECT_SOURCE_DIR}/tests/fuzz/ros_fuzzer.cpp ${parsers}
  ${io}/live/mcap_stream.cpp ${io}/live/pipe.cpp ${io}/live/raw_frames.cpp
  ${io}/live/topic_assembler.cpp ${io}/recording.cpp)
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
target_compile_options(ros_damage PRIVATE ${sanitizers} -O0 -D_GLIBCXX_ASSERTIONS)
target_link_options(ros_damage PRIVATE ${sanitizers})
target_link_libraries(ros_damage PRIVATE depthscope::io depthscope_test_support depthscope_flags)
set_target_properties(ros_damage PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
