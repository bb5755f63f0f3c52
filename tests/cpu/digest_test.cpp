// digests.txt was made on x86-64, and every kind of processor must give its bytes.
#include <gtest/gtest.h>
#include <libdeflate.h>

#include <fstream>
#include <sstream>

#include "checks/chain_cases.h"
#include "cpu/backend.h"

namespace depthscope::testing {
namespace {

std::string digest_line(const ChainCase& chain) {
  uint32_t digest = 0;
  for (const Size size : {Size{3, 2}, Size{65, 17}, Size{283, 91}}) {
    const std::vector<Frame> frames =
        random_frames({.size = size,
                       .count = 6,
                       .is_registered = !chain.needs_unregistered_frames,
                       .varies_formats = true});
    for (const NamedResult& result : run_case(*cpu::make_backend(), chain, frames))
      digest = libdeflate_crc32(digest, result.plane.view().data, result.plane.view().bytes());
  }
  return fmt::format("{:08x} {}\n", digest, chain.name);
}

TEST(Digests, AreThoseOfEveryProcessor) {
  std::string found;
  for (const ChainCase& chain : chain_cases()) found += digest_line(chain);
  std::ostringstream stored;
  stored << std::ifstream(DEPTHSCOPE_DIGESTS).rdbuf();
  EXPECT_TRUE(found == stored.str())
      << "a line may change only when its case does; these are now:\n"
      << found;
}

}  // namespace
}  // namespace depthscope::testing
