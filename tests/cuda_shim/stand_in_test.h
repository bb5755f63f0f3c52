#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

#include "tests/cuda_shim/stand_in.h"
#include "tests/support/scratch_folder.h"

namespace depthscope::shim {

// Fails the test on any violation that it has not taken, and on any CUDA object left behind.
class StandInTest : public ::testing::Test {
 public:
  StandInTest() {
    restart();
    setenv("XDG_CACHE_HOME", cache.path().c_str(), 1);
  }
  ~StandInTest() override {
    EXPECT_EQ(take_violations(), std::vector<std::string>());
    EXPECT_EQ(counts().live_objects, 0);
  }

 protected:
  // So that no kernel is trusted at first.
  testing::ScratchFolder cache;
};

}  // namespace depthscope::shim
