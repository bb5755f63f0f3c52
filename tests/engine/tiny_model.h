#pragma once

#include <gtest/gtest.h>

#include <thread>

#include "core/network/runtime.h"
#include "engine/engine.h"
#include "tests/support/error_text.h"
#include "tests/support/scratch_folder.h"

namespace depthscope::testing {

// For tests that need ONNX Runtime, which are skipped without it.
class TinyModel : public ::testing::Test {
 protected:
  void SetUp() override {
    const std::string problem = error_text(onnx::runtime);
    if (problem != "no error") GTEST_SKIP() << problem;
  }

  // Writes a model of one operator, on floats of shape [8, 8]. Gives its path, always the same.
  [[nodiscard]] std::string write_model(const std::string& operation) const {
    const auto number = [](char field, char value) {
      return std::string{static_cast<char>(field << 3), value};
    };
    const auto nested = [](char field, const std::string& bytes) {
      return std::string{static_cast<char>(field << 3 | 2), static_cast<char>(bytes.size())} +
             bytes;
    };
    const std::string side = nested(1, number(1, 8));
    const std::string type = nested(2, nested(1, number(1, 1) + nested(2, side + side)));
    const std::string node = nested(1, "x") + nested(2, "y") + nested(4, operation);
    const std::string graph = nested(1, node) + nested(2, "g") + nested(11, nested(1, "x") + type) +
                              nested(12, nested(1, "y") + type);
    // Written aside and moved, so that its inode differs where the clock is too coarse to.
    std::filesystem::rename(
        folder_.write("new", number(1, 8) + nested(7, graph) + nested(8, number(2, 13))),
        folder_ / "model.onnx");
    return folder_ / "model.onnx";
  }

  // It turns depth into the plane "field".
  [[nodiscard]] Preset preset(const std::string& operation, const std::string& more = "") const {
    return parse_preset(
        fmt::format("pass = [{{type = 'network', in = 'depth', gives = 'field', model = '{}'}}{}]",
                    write_model(operation), more),
        "test");
  }

  static void await_news(const Engine& engine) {
    while (engine.lag() == Lag::behind) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }

 private:
  ScratchFolder folder_;
};

}  // namespace depthscope::testing
