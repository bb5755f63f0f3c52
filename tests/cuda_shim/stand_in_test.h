#pragma once

#include <gtest/gtest.h>

#include "tests/cuda_shim/stand_in.h"

namespace depthscope::shim {

// Fails the test on any violation that it has not taken, and on any CUDA object left behind.
class StandInTest : public ::testing::Test {
 public:
  StandInTest() { restart(); }
  ~StandInTest() override {
    EXPECT_EQ(take_violations(), std::vector<std::string>());
    EXPECT_EQ(counts().live_objects, 0);
  }
};

}  // namespace depthscope::shim
