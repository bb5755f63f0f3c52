# Contraction is off everywhere: a fused multiply-add would make the backends' bytes differ.
add_library(depthscope_flags INTERFACE)
target_compile_options(depthscope_flags INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-fno-semantic-interposition>"
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${DEPTHSCOPE_WERROR}>>:-Werror>")

# Lets `target`, and whatever links it, include "<folder>/...". Each folder has an include root of
# its own, so including from a folder that is not linked fails to compile.
function(depthscope_expose target folder)
  set(root ${PROJECT_BINARY_DIR}/include/${target})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${root}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${root}/${folder} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${root})
endfunction()

# With CMAKE_UNITY_BUILD, which the scripts set, the files of each folder are compiled and linted as
# one. That takes a third of the time, and needs private names to be unique within a folder.
function(depthscope_group_by_folder target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()

# The static library depthscope_<name>, from every .cpp file in and below the current folder.
function(depthscope_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(depthscope_${name} STATIC ${sources})
  add_library(depthscope::${name} ALIAS depthscope_${name})
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  depthscope_expose(depthscope_${name} ${folder})
  depthscope_group_by_folder(depthscope_${name})
  target_link_libraries(depthscope_${name} PRIVATE depthscope_flags)
endfunction()

# Writes the header `name`, with a line DS_LISTED(<stem>) for each file that matches `pattern`.
# Passes and commands are registered through such lists, so adding one edits no other file.
function(depthscope_list target name pattern)
  file(GLOB files CONFIGURE_DEPENDS ${pattern})
  set(lines "")
  foreach(file IN LISTS files)
    cmake_path(GET file STEM stem)
    string(APPEND lines "DS_LISTED(${stem})\n")
  endforeach()
  set(folder ${PROJECT_BINARY_DIR}/lists/${target})
  file(CONFIGURE OUTPUT ${folder}/${name} CONTENT "${lines}")
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
