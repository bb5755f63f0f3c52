#pragma once

namespace depthscope {

// While it lives, the first SIGINT or SIGTERM is only noted, so that work can stop between frames.
// A second one ends the program at once.
class Interruption {
 public:
  Interruption();
  ~Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;

  [[nodiscard]] bool has_come() const;
  // Ends the program by that signal, so that a shell's loop around it stops too.
  [[noreturn]] void pass_on() const;
};

}  // namespace depthscope
