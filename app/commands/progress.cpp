#include "app/commands/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

namespace depthscope {

Progress::Progress(int64_t end) : end_(end), is_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (shown_ != start_) std::fputs("\r\033[K", stderr);
}

void Progress::reached(int64_t index) {
  ++count_;
  const Clock::time_point now = Clock::now();
  if (!is_terminal_ || now - shown_ < std::chrono::milliseconds(200)) return;
  shown_ = now;
  const double rate =
      static_cast<double>(count_) / std::chrono::duration<double>(now - start_).count();
  fmt::print(stderr, "\r\033[Kframe {} of {}, {:.0f} a second, {:.0f} s left", index + 1, end_,
             rate, static_cast<double>(end_ - index - 1) / rate);
}

}  // namespace depthscope
