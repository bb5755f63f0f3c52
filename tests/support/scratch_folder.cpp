#include "tests/support/scratch_folder.h"

#include <cstdlib>
#include <fstream>

#include "core/error.h"

namespace depthscope::testing {

ScratchFolder::ScratchFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "depthscope-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) fail("cannot make {}", pattern);
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(const std::filesystem::path& name,
                                           std::string_view bytes) const {
  std::filesystem::path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

}  // namespace depthscope::testing
