find_package(GTest REQUIRED)

# A GoogleTest program from the .cpp files of the current folder. Test code is built without
# optimisation, which is most of its compile time.
function(depthscope_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name} ${sources})
  depthscope_group_by_folder(${name})
  target_link_libraries(${name} PRIVATE ${ARGN} depthscope_test_support depthscope_flags
                        GTest::gtest_main)
  target_compile_options(${name} PRIVATE -O0)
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
                                ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600
    ENVIRONMENT "${depthscope_python_environment};DEPTHSCOPE=$<TARGET_FILE:depthscope>")
endfunction()

add_subdirectory(support)
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  if(NOT folder STREQUAL ${CMAKE_CURRENT_SOURCE_DIR}/support)
    add_subdirectory(${folder})
  endif()
endforeach()
