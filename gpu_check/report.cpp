#include "gpu_check/report.h"

#include <fmt/core.h>

namespace depthscope::gpu_check {

void Report::heading(const std::string& title) {
  write_("");
  write_(title);
}

void Report::fact(const std::string& label, const std::string& text) {
  write_(fmt::format("  {:<46} {}", label, text));
}

void Report::measurement(const std::string& label, const std::string& text) {
  fact(label, is_emulated_ ? "not measured" : text);
}

void Report::check(const std::string& label, const std::function<std::string()>& find_problem) {
  std::string problem;
  try {
    problem = find_problem();
  } catch (const std::exception& error) {
    problem = error.what();
  }
  ++checks_;
  if (!problem.empty()) ++failures_;
  fact(label, problem.empty() ? "ok" : "FAILED: " + problem);
}

void Report::mark_emulated() {
  is_emulated_ = true;
  write_("EMULATED: this run is on the host shim, and says nothing about a GPU.");
}

bool Report::conclude() {
  const std::string verdict = failures_ == 0
                                  ? fmt::format("PASSED: all {} checks hold", checks_)
                                  : fmt::format("FAILED: {} of {} checks", failures_, checks_);
  heading(verdict + (is_emulated_ ? " (EMULATED)" : ""));
  return failures_ == 0;
}

}  // namespace depthscope::gpu_check
