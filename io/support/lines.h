#pragma once

#include <optional>

#include "io/support/file.h"

namespace depthscope {

// A text file without its byte-order mark. Throws Error, naming it, unless it is 8-bit text.
std::string read_text(const Path& path, size_t max_bytes);

// The lines, whatever ends them, trimmed. Blank ones stay, so that positions are line numbers.
std::vector<std::string_view> split_lines(std::string_view text);
// The runs of characters that are not among `separators`.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
std::string_view trim(std::string_view text, std::string_view characters = " \t");

// The cells of a row of numbers, whatever separates them, with any decimal comma made a point.
std::vector<std::string> number_cells(std::string_view line);

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// These take the whole text or nothing, in any locale.
std::optional<double> to_number(std::string_view text);
std::optional<int64_t> to_integer(std::string_view text);
// Exact for decimals, which a double would round to a quarter of a microsecond.
std::optional<int64_t> seconds_to_ns(std::string_view text);

// "1 frame", "2 frames"
std::string counted(size_t count, std::string_view noun);

}  // namespace depthscope
