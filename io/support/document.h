#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/plane.h"

namespace depthscope {

// A value from a JSON, YAML or TOML file. It gives the three one set of messages, and keeps each
// parser, all slow to compile, in one file. Errors name the key, and the line where it is known.
struct Node {
  enum class Type { absent, boolean, number, text, list, table };

  Type type = Type::absent;
  std::string key;
  int line = 0;
  double number = 0;  // 0 or 1 for a boolean
  std::string text;
  std::vector<Node> items;  // of a list or a table

  explicit operator bool() const { return type != Type::absent; }
  // An absent node when there is no such key.
  const Node& operator[](std::string_view name) const;

  // The rest throw Error when the value is not what they ask for.
  [[nodiscard]] const Node& require(std::string_view name) const;
  void allow_only(std::span<const std::string> keys) const;
  [[nodiscard]] bool as_boolean() const;
  [[nodiscard]] double as_number() const;
  [[nodiscard]] double as_positive() const;
  [[nodiscard]] double as_frame_rate() const;
  [[nodiscard]] int64_t as_integer(int64_t low, int64_t high) const;
  [[nodiscard]] const std::string& as_text() const;
  // The position of the text among `choices`, in any letter case.
  [[nodiscard]] size_t as_choice(std::span<const std::string> choices) const;
  // Lists within the list are flattened.
  [[nodiscard]] std::vector<double> as_numbers(size_t fewest, size_t most) const;
  [[nodiscard]] Size as_size() const;
  [[noreturn]] void refuse(std::string_view complaint) const;
};

inline constexpr int max_document_depth = 32;

Node parse_json(std::string_view text);
Node parse_yaml(const std::string& text);
Node parse_toml(std::string_view text);

}  // namespace depthscope
