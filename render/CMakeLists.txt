find_path(VOLK_INCLUDE_DIR volk.h REQUIRED)
find_program(GLSLC glslc REQUIRED)
find_package(glm REQUIRED)

depthscope_library(render)
# It defines volk, so it must be the first to include it.
set_property(SOURCE vulkan.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
depthscope_expose(depthscope_render shaders)
target_include_directories(depthscope_render SYSTEM PUBLIC ${VOLK_INCLUDE_DIR})
target_link_libraries(depthscope_render PUBLIC depthscope::core PRIVATE glm::glm ${CMAKE_DL_LIBS})

depthscope_compile_apart("$<$<CONFIG:Release>:-O3>;-fno-trapping-math" host_splat.cpp)

set(folder ${PROJECT_SOURCE_DIR}/shaders)
file(GLOB shaders CONFIGURE_DEPENDS ${folder}/*.vert ${folder}/*.frag ${folder}/*.comp)
foreach(shader IN LISTS shaders)
  cmake_path(GET shader FILENAME name)
  set(binary ${CMAKE_CURRENT_BINARY_DIR}/${name}.spv)
  add_custom_command(OUTPUT ${binary}
    COMMAND ${GLSLC} --target-env=vulkan1.2 -O -Werror -MD -MF ${binary}.d -o ${binary} ${shader}
    DEPENDS ${shader} DEPFILE ${binary}.d VERBATIM)
  list(APPEND binaries ${binary})
endforeach()
depthscope_embed(depthscope_render embedded_shaders ${binaries})
