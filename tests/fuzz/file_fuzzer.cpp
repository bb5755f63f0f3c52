// Replaces one file of a sample source with each input, and reads the source. See readers.sh.
#include <cstdlib>

#include "tests/io/read_all.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace depthscope::testing;
  static const std::filesystem::path file = std::getenv("FUZZ_FILE");
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  if (is_list(file) && may_name_other_folders(bytes)) return -1;
  overwrite(file, bytes);
  read_all(std::getenv("FUZZ_ADDRESS"));
  return 0;
}
