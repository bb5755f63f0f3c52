find_path(VOLK_INCLUDE_DIR volk.h REQUIRED)

depthscope_library(render)
target_include_directories(depthscope_render SYSTEM PUBLIC ${VOLK_INCLUDE_DIR})
target_link_libraries(depthscope_render PUBLIC depthscope::core PRIVATE ${CMAKE_DL_LIBS})
