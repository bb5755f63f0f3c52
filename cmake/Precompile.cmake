# A unity build parses the standard headers once for each way of compiling, where it would
# otherwise spend a fifth of its time on them. Lint and the debug preset do without, so they find a
# missing include.
function(depthscope_precompiled_headers name)
  if(NOT CMAKE_UNITY_BUILD)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 also "" "" "HEADERS;LIBRARIES;OPTIONS")
  set(target depthscope_${name}_headers)
  file(CONFIGURE OUTPUT ${target}.cpp CONTENT "")
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(${target} PRIVATE depthscope_flags fmt::fmt ${also_LIBRARIES})
  target_compile_options(${target} PRIVATE ${also_OPTIONS})
  target_precompile_headers(${target} PRIVATE
    <algorithm> <array> <atomic> <chrono> <cmath> <condition_variable> <cstring> <deque>
    <filesystem> <fstream> <functional> <future> <map> <memory> <mutex> <numeric> <optional>
    <random> <set> <span> <string> <thread> <variant> <vector> <fmt/core.h> ${also_HEADERS})
endfunction()

# `target` must have the options that the headers of that name were compiled with.
function(depthscope_reuse_headers target name)
  if(CMAKE_UNITY_BUILD)
    target_precompile_headers(${target} REUSE_FROM depthscope_${name}_headers)
  endif()
endfunction()

# For code that visits no pixel. Optimising it would double its compile time.
function(depthscope_unoptimised target)
  target_compile_options(${target} PRIVATE -O0)
  depthscope_reuse_headers(${target} unoptimised)
endfunction()

# Compiles these files by themselves, with further options.
function(depthscope_compile_apart options)
  set_source_files_properties(${ARGN} PROPERTIES
    COMPILE_OPTIONS "${options}" SKIP_PRECOMPILE_HEADERS ON)
endfunction()

depthscope_precompiled_headers(optimised)
depthscope_precompiled_headers(unoptimised OPTIONS -O0)
