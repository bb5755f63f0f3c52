find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED GLOBAL)

file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
add_library(depthscope_commands STATIC ${commands})
depthscope_expose(depthscope_commands app/commands)
depthscope_group_by_folder(depthscope_commands)
depthscope_list(depthscope_commands command_list.inc commands/*_command.cpp)
target_compile_definitions(depthscope_commands PRIVATE DEPTHSCOPE_VERSION="${PROJECT_VERSION}")
# Nothing here is per pixel, and optimising CLI11 and the JSON library is slow.
target_compile_options(depthscope_commands PRIVATE -O0)
target_link_libraries(depthscope_commands
  PUBLIC depthscope::engine
  PRIVATE depthscope_flags CLI11::CLI11 nlohmann_json::nlohmann_json)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/viewer/CMakeLists.txt)
  add_subdirectory(viewer)
endif()
foreach(library viewer interop render)
  if(TARGET depthscope_${library})
    target_link_libraries(depthscope_commands PRIVATE depthscope_${library})
  endif()
endforeach()

add_executable(depthscope main.cpp)
target_link_libraries(depthscope PRIVATE depthscope_commands depthscope_flags)
