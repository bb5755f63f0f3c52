depthscope_python_test(format_tests)

set(samples ${CMAKE_CURRENT_BINARY_DIR}/samples)
add_custom_command(OUTPUT ${samples}/cases.txt
  COMMAND ${CMAKE_COMMAND} -E env ${depthscope_python_environment}
          ${DEPTHSCOPE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/samples.py ${samples}
  DEPENDS samples.py videos.py test_folders.py version_1/source.toml ../support/program.py)

depthscope_test(io_tests depthscope::engine)
depthscope_expose(io_tests tests/io)
target_sources(io_tests PRIVATE ${samples}/cases.txt)
target_compile_definitions(io_tests PRIVATE DEPTHSCOPE_SAMPLES="${samples}")

# The readers again, with sanitizers. Being objects, they take the place of the library's.
set(io ${PROJECT_SOURCE_DIR}/io)
file(GLOB readers CONFIGURE_DEPENDS ${io}/image/*.cpp ${io}/video/*.cpp ${io}/folder/*.cpp
     ${io}/description.cpp ${io}/raw_image.cpp ${io}/support/lines.cpp ${io}/support/document.cpp)
add_library(sanitized_readers OBJECT ${readers})
depthscope_group_by_folder(sanitized_readers)
set_target_properties(sanitized_readers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(sanitized_readers PRIVATE depthscope::io depthscope_flags)
target_include_directories(sanitized_readers SYSTEM
  PRIVATE ${openexr_INCLUDE_DIRS} ${ffmpeg_INCLUDE_DIRS})
target_compile_definitions(sanitized_readers
  PRIVATE $<TARGET_PROPERTY:depthscope_io,COMPILE_DEFINITIONS>)
target_compile_options(sanitized_readers
  PUBLIC -O0 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
target_link_options(sanitized_readers
  INTERFACE -fsanitize=address,undefined LINKER:--allow-multiple-definition)
target_link_libraries(io_tests PRIVATE sanitized_readers)
