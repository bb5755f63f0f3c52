#pragma once

#include <functional>
#include <string>

namespace depthscope::gpu_check {

// Plain text, written a line at a time so that a crash leaves what was found before it.
class Report {
 public:
  explicit Report(std::function<void(const std::string& line)> write) : write_(std::move(write)) {}

  void heading(const std::string& title);
  void fact(const std::string& label, const std::string& text);
  // A time, or what follows from one. It is withheld from an emulated run.
  void measurement(const std::string& label, const std::string& text);
  // `find_problem` returns nothing when all is well. What it throws is a problem too.
  void check(const std::string& label, const std::function<std::string()>& find_problem);

  [[nodiscard]] bool has_failures() const { return failures_ > 0; }
  void mark_emulated();
  // Writes the verdict, and returns whether every check held.
  bool conclude();

 private:
  std::function<void(const std::string&)> write_;
  bool is_emulated_ = false;
  int checks_ = 0, failures_ = 0;
};

}  // namespace depthscope::gpu_check
