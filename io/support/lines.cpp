#include "io/support/lines.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/text.h"

namespace depthscope {
namespace {

template <class T>
std::optional<T> parse_whole(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  T value{};
  const char* end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

}  // namespace

std::string read_text(const Path& path, size_t max_bytes) {
  std::string text = read_text_file(path, max_bytes);
  if (text.find('\0') != std::string::npos)
    fail("{}: is UTF-16 or not text; save it as UTF-8", path.string());
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    lines.push_back(trim(text.substr(0, end)));
    text.remove_prefix(end);
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
  }
  return lines;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (size_t start = text.find_first_not_of(separators); start < text.size();) {
    const size_t end = text.find_first_of(separators, start);
    parts.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return parts;
}

std::string_view trim(std::string_view text, std::string_view characters) {
  const size_t first = text.find_first_not_of(characters);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(characters) + 1 - first);
}

// With semicolons, tabs or spaces between the cells, a comma within one is a decimal mark.
std::vector<std::string> number_cells(std::string_view line) {
  const std::vector<std::string_view> runs = split(line, " \t;|[]()\"");
  const bool has_decimal_commas = !contains(line, ".") && runs.size() >= 3;
  std::vector<std::string> cells;
  for (const std::string_view run : runs) {
    std::string text(trim(run, ","));
    if (has_decimal_commas && std::ranges::count(text, ',') == 1)
      std::ranges::replace(text, ',', '.');
    for (const std::string_view part : split(text, ",")) cells.emplace_back(part);
  }
  return cells;
}

std::optional<double> to_number(std::string_view text) {
  const std::optional<double> number = parse_whole<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<int64_t> to_integer(std::string_view text) { return parse_whole<int64_t>(text); }

std::optional<int64_t> seconds_to_ns(std::string_view text) {
  const std::optional<double> seconds = to_number(text);
  if (!seconds || std::abs(*seconds) > 4e9) return std::nullopt;
  const size_t point = std::min(text.find('.'), text.size());
  std::string fraction(text.substr(std::min(point + 1, text.size())));
  fraction.resize(9, '0');
  const std::optional<int64_t> exact = to_integer(std::string(text.substr(0, point)) + fraction);
  const bool has_exponent = text.find_first_of("eE") != std::string_view::npos;
  return exact && !has_exponent ? *exact : std::llround(*seconds * 1e9);
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace depthscope
