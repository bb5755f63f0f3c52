# Contraction is off everywhere: a fused multiply-add would make the backends' bytes differ.
add_library(depthscope_flags INTERFACE)
target_compile_options(depthscope_flags INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-fno-semantic-interposition;-pthread>"
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-psabi;-Wno-missing-field-initializers>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${DEPTHSCOPE_WERROR}>>:-Werror>")
# What has been checked on a GPU is remembered under this identifier.
target_link_options(depthscope_flags INTERFACE LINKER:--build-id)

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
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP "${group}")
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()

# Sets `variable` to the files to compile for `sources`, which CMake's own unity build cannot join:
# one that includes them all, or without CMAKE_UNITY_BUILD one for each. In `prologue`, which they
# start with, <self> stands for the file's own path.
function(depthscope_units variable extension prologue)
  set(units "")
  foreach(source IN LISTS ARGN)
    cmake_path(GET source STEM name)
    if(CMAKE_UNITY_BUILD)
      set(name all)
    endif()
    list(APPEND units ${name})
    string(APPEND includes_${name} "#include \"${source}\"\n")
  endforeach()
  list(REMOVE_DUPLICATES units)
  set(files "")
  foreach(name IN LISTS units)
    set(file ${CMAKE_CURRENT_BINARY_DIR}/units/${name}${extension})
    string(REPLACE "<self>" ${file} start "${prologue}")
    file(CONFIGURE OUTPUT ${file} CONTENT "${start}${includes_${name}}" @ONLY)
    list(APPEND files ${file})
  endforeach()
  set_source_files_properties(${files} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# Sets `variable` to a kernel file for every pass: its own in `backend`/passes, or else one made
# from the backend's default_kernel template.
function(depthscope_kernel_files variable backend extension)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${backend}/passes/*${extension})
  file(GLOB declarations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/core/passes/*.cpp)
  foreach(declaration IN LISTS declarations)
    cmake_path(GET declaration STEM pass)
    if(NOT "${PROJECT_SOURCE_DIR}/${backend}/passes/${pass}${extension}" IN_LIST files)
      set(file ${PROJECT_BINARY_DIR}/${backend}/default_kernels/${pass}${extension})
      configure_file(${PROJECT_SOURCE_DIR}/${backend}/default_kernel${extension}.in ${file} @ONLY)
      list(APPEND files ${file})
    endif()
  endforeach()
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# The static library depthscope_<name>, from the files given, or else from every .cpp file in and
# below the current folder.
function(depthscope_library name)
  set(sources ${ARGN})
  if(NOT sources)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  endif()
  add_library(depthscope_${name} STATIC ${sources})
  add_library(depthscope::${name} ALIAS depthscope_${name})
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  depthscope_expose(depthscope_${name} ${folder})
  depthscope_group_by_folder(depthscope_${name})
  target_link_libraries(depthscope_${name} PRIVATE depthscope_flags)
  depthscope_reuse_headers(depthscope_${name} optimised)
endfunction()

# Writes the header `name`, with a line DS_LISTED(<stem>) for each file that matches the patterns.
# Passes and commands are registered through such lists, so adding one edits no other file.
function(depthscope_list target name)
  file(GLOB lines CONFIGURE_DEPENDS ${ARGN})
  list(TRANSFORM lines REPLACE "^.*/([^/.]+)[^/]*$" "DS_LISTED(\\1)\n")
  list(SORT lines)
  list(JOIN lines "" lines)
  set(folder ${PROJECT_BINARY_DIR}/lists/${target})
  file(CONFIGURE OUTPUT ${folder}/${name} CONTENT "${lines}")
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
