# The package. In a build folder it is python/depthscope, with links to the sources.
if(NOT SKBUILD)
  find_program(Python_EXECUTABLE python3 HINTS /usr/bin REQUIRED)
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
Python_add_library(depthscope_python MODULE WITH_SOABI ${sources})
depthscope_expose(depthscope_python python/native)
set(package ${CMAKE_CURRENT_BINARY_DIR}/depthscope)
set_target_properties(depthscope_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} CXX_VISIBILITY_PRESET hidden
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(depthscope_python PRIVATE DEPTHSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(depthscope_python PRIVATE depthscope_window depthscope_commands pybind11::headers)
# Our copy of the CUDA runtime must not be mixed with PyTorch's.
target_link_options(depthscope_python PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)

file(GLOB modules RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/depthscope CONFIGURE_DEPENDS depthscope/*.*)
file(MAKE_DIRECTORY ${package})
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/depthscope/${module} ${package}/${module} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS depthscope_python DESTINATION depthscope COMPONENT python)
endif()
