# Compiles files into `target`, so that the program runs from anywhere. Defines
#   std::span<const depthscope::EmbeddedFile> depthscope::<function>();
# which the caller declares. The files may be outputs of other build steps.
function(depthscope_embed target function)
  set(blobs "")
  set(rows "")
  set(index 0)
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file)
    cmake_path(GET file FILENAME name)
    set(symbol ${function}_${index})
    # Unless they are hidden, aarch64 reaches these labels through the GOT, where all become one.
    string(APPEND blobs
      "asm(R\"(.pushsection .rodata\n.balign 16\n${symbol}:\n.incbin \"${file}\"\n"
      "${symbol}_end:\n.popsection)\");\n"
      "extern \"C\" [[gnu::visibility(\"hidden\")]] const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND rows "      {\"${name}\", {${symbol}, ${symbol}_end}},\n")
    list(APPEND inputs ${file})
    math(EXPR index "${index} + 1")
  endforeach()
  # A compiler cache does not look behind .incbin, so the source includes the files' digests.
  set(digests ${PROJECT_BINARY_DIR}/embedded/${function}.inc)
  add_custom_command(OUTPUT ${digests}
    COMMAND ${CMAKE_COMMAND} -E echo "/*" > ${digests}
    COMMAND ${CMAKE_COMMAND} -E sha256sum ${inputs} >> ${digests}
    COMMAND ${CMAKE_COMMAND} -E echo "*/" >> ${digests}
    DEPENDS ${inputs} VERBATIM)
  set(source ${PROJECT_BINARY_DIR}/embedded/${function}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "core/embedded.h"
#include "@function@.inc"
@blobs@
namespace depthscope {
std::span<const EmbeddedFile> @function@() {
  static const EmbeddedFile files[] = {
@rows@  };
  return files;
}
}  // namespace depthscope
]])
  target_sources(${target} PRIVATE ${source} ${digests} ${inputs})
  set_source_files_properties(${inputs} PROPERTIES HEADER_FILE_ONLY ON)
  set_source_files_properties(${source} PROPERTIES
    OBJECT_DEPENDS ${digests} SKIP_PRECOMPILE_HEADERS ON)
endfunction()
