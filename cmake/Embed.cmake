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
    string(APPEND blobs
      "asm(R\"(.pushsection .rodata\n.balign 16\n${symbol}:\n.incbin \"${file}\"\n"
      "${symbol}_end:\n.popsection)\");\n"
      "extern \"C\" const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND rows "      {\"${name}\", {${symbol}, ${symbol}_end}},\n")
    list(APPEND inputs ${file})
    math(EXPR index "${index} + 1")
  endforeach()
  set(source ${PROJECT_BINARY_DIR}/embedded/${function}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "core/embedded.h"
@blobs@
namespace depthscope {
std::span<const EmbeddedFile> @function@() {
  static const EmbeddedFile files[] = {
@rows@  };
  return files;
}
}  // namespace depthscope
]])
  target_sources(${target} PRIVATE ${source} ${inputs})
  set_source_files_properties(${inputs} PROPERTIES HEADER_FILE_ONLY ON)
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${inputs}")
endfunction()
