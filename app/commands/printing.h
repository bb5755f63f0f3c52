#pragma once

#include <fmt/core.h>

#include <charconv>

namespace depthscope {

inline void print_line(std::string_view label, std::string_view text) {
  fmt::print("{:<13}{}\n", label, text);
}

// For JSON, with the digits that a float has: 517.3, not 517.2999877929688.
inline double shortest(float value) {
  const std::string digits = fmt::format("{}", value);
  double number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

}  // namespace depthscope
