#pragma once

#include <string>
#include <string_view>
#include <vector>

// TOML's parser drops comments, so they are read apart and tied to the lines that they speak of.
namespace depthscope {

// What stands round one key or heading. Each comment begins with its #.
struct Comments {
  std::string above, below;  // whole lines, each with its line end
  std::string beside;

  // `line` has no line end. Without one, what stood beside it gets a line of its own.
  [[nodiscard]] std::string around(std::string_view line) const;
};

// A key or a heading that starts on this line, counted from 1.
struct CommentedLine {
  int line;
  Comments* comments;
};

// Shares out the comments of valid TOML. `whole` takes those that open and close the document.
void read_comments(std::string_view toml, std::vector<CommentedLine> lines, Comments& whole);

// Whole lines of comment as running text.
std::string comment_text(std::string_view lines);

}  // namespace depthscope
