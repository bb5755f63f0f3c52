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
target_sources(io_tests PRIVATE ${readers})
target_include_directories(io_tests SYSTEM PRIVATE ${openexr_INCLUDE_DIRS} ${ffmpeg_INCLUDE_DIRS})
target_compile_definitions(io_tests PRIVATE $<TARGET_PROPERTY:depthscope_io,COMPILE_DEFINITIONS>)
target_compile_options(io_tests PRIVATE -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
target_link_options(io_tests PRIVATE -fsanitize=address,undefined)
