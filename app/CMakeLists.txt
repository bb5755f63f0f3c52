find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED GLOBAL)

add_subdirectory(viewer)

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
  PRIVATE depthscope::viewer depthscope_flags CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(depthscope main.cpp)
target_link_libraries(depthscope PRIVATE depthscope_commands depthscope_flags)
