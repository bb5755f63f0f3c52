#pragma once

#include <chrono>
#include <cstdint>

namespace depthscope {

// A line on standard error that counts frames. It stays quiet in a pipe, and is wiped at the end.
class Progress {
 public:
  explicit Progress(int64_t end);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void reached(int64_t index);

 private:
  using Clock = std::chrono::steady_clock;

  int64_t end_;
  int64_t count_ = 0;
  bool is_terminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point shown_ = start_;
};

}  // namespace depthscope
