add_library(faulty_vulkan SHARED faulty_vulkan.cpp pretence.cpp)
find_library(VULKAN_LOADER libvulkan.so.1 REQUIRED)
file(REAL_PATH ${VULKAN_LOADER} loader)
target_compile_definitions(faulty_vulkan PRIVATE REAL_LOADER="${loader}")
target_link_libraries(faulty_vulkan PRIVATE depthscope_flags ${CMAKE_DL_LIBS})
set_target_properties(faulty_vulkan PROPERTIES OUTPUT_NAME vulkan SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/faulty)

depthscope_python_test(fault_tests)
