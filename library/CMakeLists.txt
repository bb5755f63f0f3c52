# The installed libraries. Each holds all that it needs of ours, and shows only depthscope::api.
add_library(depthscope_library STATIC convert.cpp)
depthscope_expose(depthscope_library library)
target_include_directories(depthscope_library PUBLIC include)
target_link_libraries(depthscope_library PUBLIC depthscope::engine depthscope_flags)

set(names engine)
if(DEPTHSCOPE_VULKAN)
  list(APPEND names viewer)
endif()
foreach(name IN LISTS names)
  set(target depthscope_${name}_api)
  add_library(${target} SHARED ${name}.cpp)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME depthscope_${name} EXPORT_NAME ${name} VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  target_link_libraries(${target} PRIVATE depthscope_library depthscope_${name})
  target_link_options(${target} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_compile_features(${target} INTERFACE cxx_std_17)
  install(TARGETS ${target} EXPORT depthscope INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endforeach()
if(DEPTHSCOPE_VULKAN)
  target_link_libraries(depthscope_viewer_api INTERFACE depthscope_engine_api)
  install(DIRECTORY include/ TYPE INCLUDE)
else()
  install(DIRECTORY include/ TYPE INCLUDE PATTERN viewer.h EXCLUDE)
endif()

include(CMakePackageConfigHelpers)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/depthscope)
write_basic_package_version_file(depthscope-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT depthscope NAMESPACE depthscope:: FILE depthscope-config.cmake DESTINATION ${package})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/depthscope-config-version.cmake DESTINATION ${package})
