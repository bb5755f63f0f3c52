#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>

#include "cpu/backend.h"
#include "engine/engine.h"
#include "tests/support/chain_cases.h"

namespace {
std::atomic<int64_t> allocations = 0;
}

// The linker sends our own code's calls of `operator new`, plain and aligned, through these.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
void* __real__Znwm(size_t bytes);
void* __real__ZnwmSt11align_val_t(size_t bytes, size_t alignment);
void* __wrap__Znwm(size_t bytes) {
  ++allocations;
  return __real__Znwm(bytes);
}
void* __wrap__ZnwmSt11align_val_t(size_t bytes, size_t alignment) {
  ++allocations;
  return __real__ZnwmSt11align_val_t(bytes, alignment);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace depthscope::testing {
namespace {

TEST(Allocation, NothingIsAllocatedAfterTheFirstFrame) {
  for (const ChainCase& chain : chain_cases()) {
    const std::vector<Frame> frames = chain.frames({150, 71});
    const std::vector<std::string> wanted = chain.wanted();
    Engine engine(cpu::make_backend());
    engine.configure(chain.preset, {wanted});
    const int64_t at_start = allocations;
    engine.push(frames[0]);
    const int64_t after_first = allocations;
    ASSERT_GT(after_first, at_start) << "allocations are not being counted";
    for (const Frame& frame : frames) {
      engine.push(frame);
      for (const std::string& name : wanted) engine.read(name);
    }
    EXPECT_EQ(allocations - after_first, 0) << chain.name;
  }
}

}  // namespace
}  // namespace depthscope::testing
