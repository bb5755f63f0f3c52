#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>

#include "checks/chain_cases.h"
#include "cpu/backend.h"
#include "engine/engine.h"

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
  for (ChainCase& chain : chain_cases()) {
    for (PassEntry& entry : chain.preset.passes)
      if (entry.pass->find_parameter("scene") >= 0 && entry.out == "d")
        entry.set("scene", std::string("demo:150x71"));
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
