depthscope_python_test(format_tests)

set(samples ${CMAKE_CURRENT_BINARY_DIR}/samples)
add_custom_command(OUTPUT ${samples}/cases.txt
  COMMAND ${CMAKE_COMMAND} -E env ${depthscope_python_environment}
          ${DEPTHSCOPE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/samples.py ${samples}
  DEPENDS samples.py datasets.py layouts.py videos.py test_folders.py version_1/source.toml
          ../support/program.py ../support/poses.py)

depthscope_test(io_tests depthscope::engine)
depthscope_expose(io_tests tests/io)
target_sources(io_tests PRIVATE ${samples}/cases.txt)
target_compile_definitions(io_tests PRIVATE DEPTHSCOPE_SAMPLES="${samples}")

set(io ${PROJECT_SOURCE_DIR}/io)
file(GLOB readers CONFIGURE_DEPENDS ${io}/image/*.cpp ${io}/video/*.cpp ${io}/folder/*.cpp
     ${io}/poses/*.cpp ${io}/camera_keys.cpp ${io}/description.cpp ${io}/raw_image.cpp
     ${io}/plausibility.cpp
     ${io}/support/lines.cpp ${io}/support/document.cpp)
depthscope_sanitized_copy(sanitized_readers ${readers})
target_link_libraries(io_tests PRIVATE sanitized_readers)
set_target_properties(io_tests PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
