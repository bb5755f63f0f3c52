find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED GLOBAL)

file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
if(DEPTHSCOPE_VULKAN)
  add_subdirectory(viewer)
  file(GLOB drawing CONFIGURE_DEPENDS commands/drawing/*.cpp)
else()
  set(drawing commands/absent/drawing.cpp)
endif()
add_library(depthscope_commands STATIC ${commands} ${drawing})
depthscope_expose(depthscope_commands app/commands)
set_target_properties(depthscope_commands PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
depthscope_list(depthscope_commands command_list.inc
  commands/*_command.cpp commands/drawing/*_command.cpp)
target_compile_definitions(depthscope_commands PRIVATE DEPTHSCOPE_VERSION="${PROJECT_VERSION}")
depthscope_unoptimised(depthscope_commands)
target_link_libraries(depthscope_commands
  PUBLIC depthscope::engine depthscope::fusion depthscope::calibration
  PRIVATE $<TARGET_NAME_IF_EXISTS:depthscope::viewer> depthscope::gpu_check depthscope_flags
          CLI11::CLI11
          nlohmann_json::nlohmann_json)

add_executable(depthscope main.cpp)
target_link_libraries(depthscope PRIVATE depthscope_commands depthscope_flags)
