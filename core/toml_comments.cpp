#include "core/toml_comments.h"

#include <algorithm>
#include <utility>

namespace depthscope {
namespace {

struct TomlLine {
  char opening = 0;        // the first character of its code, if it has any
  bool continues = false;  // a list that began on an earlier line
  std::string_view comment;
};

// The position after the string that opens at `start`.
size_t string_end(std::string_view toml, size_t start) {
  const char quote = toml[start];
  const std::string triple(3, quote);
  const size_t width = toml.substr(start).starts_with(triple) ? 3 : 1;
  size_t at = start + width;
  while (at < toml.size() && toml.substr(at, width) != toml.substr(start, width))
    at += quote == '"' && toml[at] == '\\' ? 2 : 1;
  // Up to two quotes may stand just inside the closing three.
  return std::min(width == 3 ? toml.find_first_not_of(quote, at) : at + 1, toml.size());
}

std::vector<TomlLine> toml_lines(std::string_view toml) {
  if (toml.starts_with("\xEF\xBB\xBF")) toml.remove_prefix(3);
  std::vector<TomlLine> lines(1);
  int depth = 0;
  for (size_t at = 0, next = 0; at < toml.size(); at = next) {
    const char c = toml[at];
    next = at + 1;
    if (c == '#') {
      next = toml.find_first_of("\r\n", at);
      lines.back().comment = toml.substr(at, next - at);
    } else if (c == '\n') {
      lines.push_back({.continues = depth > 0});
    } else if (c != ' ' && c != '\t' && c != '\r') {
      if (lines.back().opening == 0) lines.back().opening = c;
      depth += c == '[' ? 1 : c == ']' ? -1 : 0;
      if (c == '"' || c == '\'') next = string_end(toml, at);
      lines.insert(lines.end(), std::ranges::count(toml.substr(at, next - at), '\n'), {c, true});
    }
  }
  return lines;
}

std::string whole_line(std::string_view comment) { return std::string(comment) + '\n'; }

// The comments since the last line of code, in paragraphs.
class LooseComments {
 public:
  void add(std::string_view comment) { newest_ += whole_line(comment); }
  // At a blank line. A paragraph that hangs under code, such as a key switched off, stays with it.
  void end_paragraph(Comments* previous) {
    if (previous != nullptr && touches_code_) {
      previous->below += newest_;
    } else if (!newest_.empty()) {
      earlier_ += newest_ + '\n';
    }
    newest_.clear();
    touches_code_ = false;
  }
  // The first paragraph is about the document, whatever it stands over.
  std::string take_opening(bool is_over_heading) {
    return is_over_heading && !earlier_.empty() ? std::exchange(earlier_, {}) : take();
  }
  std::string take() {
    touches_code_ = true;
    return std::exchange(earlier_, {}) + std::exchange(newest_, {});
  }

 private:
  std::string earlier_, newest_;
  bool touches_code_ = false;
};

}  // namespace

std::string Comments::around(std::string_view line) const {
  const std::string middle =
      std::string(line) + (line.empty() || beside.empty() ? "" : "  ") + beside;
  return above + (middle.empty() ? "" : whole_line(middle)) + below;
}

void read_comments(std::string_view toml, std::vector<CommentedLine> lines, Comments& whole) {
  std::ranges::stable_sort(lines, {}, &CommentedLine::line);
  auto next = lines.begin();
  Comments* owner = nullptr;
  LooseComments loose;
  int number = 0;
  for (const TomlLine& line : toml_lines(toml)) {
    ++number;
    if (next != lines.end() && next->line <= number) {
      if (owner == nullptr) whole.above = loose.take_opening(line.opening == '[');
      owner = next->comments;
      owner->above += loose.take();
      owner->beside = line.comment;
      while (next != lines.end() && next->line <= number) ++next;
    } else if (line.comment.empty()) {
      if (line.opening == 0) loose.end_paragraph(owner);
    } else if (line.continues && owner != nullptr) {
      owner->above += whole_line(line.comment);  // the list is written on one line
    } else {
      loose.add(line.comment);
    }
  }
  loose.end_paragraph(owner);
  whole.below = loose.take();
  if (whole.below.ends_with("\n\n")) whole.below.pop_back();
}

std::string comment_text(std::string_view lines) {
  std::string text;
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    lines.remove_prefix(std::min(lines.size(), line.size() + 1));
    if (const size_t start = line.find_first_not_of("# \t"); start != std::string_view::npos)
      text.append(text.empty() ? "" : " ").append(line.substr(start));
  }
  return text;
}

}  // namespace depthscope
