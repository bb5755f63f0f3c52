#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace depthscope::viewer {

struct Notice {
  std::string text;
  bool is_error = false;          // it then stays until it is dismissed
  std::optional<double> shown_s;  // when it first appeared
};

// What the window has to say: the last few things, each of them once.
class Notices {
 public:
  void tell(std::string text, bool is_error = false);
  // What `task` throws becomes an error.
  void attempt(const std::function<void()>& task);
  // Drops those that have been on show long enough to be read. Returns the seconds until the next
  // of them has.
  std::optional<double> expire(double now_s);
  void dismiss() { notices_.clear(); }

  // Oldest first.
  [[nodiscard]] const std::vector<Notice>& all() const { return notices_; }

 private:
  std::vector<Notice> notices_;
};

}  // namespace depthscope::viewer
