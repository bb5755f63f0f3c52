find_package(GTest REQUIRED)
depthscope_precompiled_headers(test HEADERS <gtest/gtest.h> LIBRARIES GTest::gtest OPTIONS -O0)

# A GoogleTest program from the .cpp files of the current folder. Test code is built without
# optimisation, which is most of its compile time.
function(depthscope_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name} ${sources})
  depthscope_group_by_folder(${name})
  target_link_libraries(${name} PRIVATE ${ARGN} depthscope_test_support depthscope_flags
                        GTest::gtest_main)
  target_compile_options(${name} PRIVATE -O0 -fPIC)
  depthscope_reuse_headers(${name} test)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

# pytest over the test_*.py files of the current folder, which drive the program. Debian's Python is
# the one that has Debian's packages.
find_program(DEPTHSCOPE_PYTHON python3 HINTS /usr/bin REQUIRED)
set(depthscope_python_environment
    PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support)
function(depthscope_python_test name)
  add_test(NAME ${name} COMMAND ${DEPTHSCOPE_PYTHON} -m pytest -q -p no:cacheprovider
                                ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
  set_property(TEST ${name} PROPERTY ENVIRONMENT ${depthscope_python_environment}
               DEPTHSCOPE=$<TARGET_FILE:depthscope> "CXXFLAGS=${CMAKE_CXX_FLAGS}")
endfunction()

# Some of io's files again, with AddressSanitizer and UBSan. Being objects, they take the place of
# the library's. A build that has sanitizers throughout needs no copy.
function(depthscope_sanitized_copy name)
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    add_library(${name} INTERFACE)
    return()
  endif()
  add_library(${name} OBJECT ${ARGN})
  depthscope_group_by_folder(${name})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(${name} PRIVATE depthscope::io depthscope_flags)
  target_include_directories(${name} SYSTEM PRIVATE ${openexr_INCLUDE_DIRS} ${ffmpeg_INCLUDE_DIRS})
  target_compile_definitions(${name} PRIVATE $<TARGET_PROPERTY:depthscope_io,COMPILE_DEFINITIONS>)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(${name} PUBLIC ${sanitizers} -O0 -g1 -D_GLIBCXX_ASSERTIONS)
  target_link_options(${name} INTERFACE ${sanitizers} LINKER:--allow-multiple-definition)
endfunction()

add_subdirectory(support)
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
if(NOT DEPTHSCOPE_VULKAN)
  list(FILTER lists EXCLUDE REGEX "/(faults|interop|library|render|viewer|wayland|window)/CMakeLists.txt$")
endif()
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  if(NOT folder STREQUAL ${CMAKE_CURRENT_SOURCE_DIR}/support)
    add_subdirectory(${folder})
  endif()
endforeach()
