#include "io/support/document.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/text.h"

namespace depthscope {
namespace {

bool append_numbers(const Node& node, std::vector<double>& numbers) {
  if (node.type == Node::Type::list)
    return std::ranges::all_of(node.items,
                               [&](const Node& item) { return append_numbers(item, numbers); });
  numbers.push_back(node.number);
  return node.type == Node::Type::number && std::isfinite(static_cast<float>(node.number));
}

}  // namespace

const Node& Node::operator[](std::string_view name) const {
  static const Node absent;
  if (type != Type::table) return absent;
  const auto found = std::ranges::find(items, name, &Node::key);
  return found == items.end() ? absent : *found;
}

void Node::refuse(std::string_view complaint) const {
  fail("{}{} {}", line > 0 ? fmt::format("line {}: ", line) : "",
       key.empty() ? "the file" : "'" + key + "'", complaint);
}

const Node& Node::require(std::string_view name) const {
  const Node& found = (*this)[name];
  if (!found) refuse(fmt::format("lacks '{}'; add it", name));
  return found;
}

void Node::allow_only(std::span<const std::string> keys) const {
  if (type != Type::table) refuse("must be a table");
  for (const Node& item : items)
    if (std::ranges::find(keys, item.key) == keys.end())
      item.refuse("is not a known key here; " + suggest(item.key, keys));
}

bool Node::as_boolean() const {
  if (type != Type::boolean) refuse("must be true or false");
  return number != 0;
}

double Node::as_number() const {
  if (type != Type::number || !std::isfinite(number)) refuse("must be a number");
  return number;
}

double Node::as_positive() const {
  if (!(as_number() >= 1e-12 && number <= 1e12)) refuse("must be a number from 1e-12 to 1e12");
  return number;
}

double Node::as_frame_rate() const {
  if (as_number() < 0.001 || number > 1e6) refuse("must be from 0.001 to 1000000");
  return number;
}

int64_t Node::as_integer(int64_t low, int64_t high) const {
  if (as_number() != std::floor(number) || number < low || number > high)
    refuse(fmt::format("must be a whole number from {} to {}", low, high));
  return static_cast<int64_t>(number);
}

const std::string& Node::as_text() const {
  if (type != Type::text) refuse("must be text in quotes");
  return text;
}

size_t Node::as_choice(std::span<const std::string> choices) const {
  const auto found = std::ranges::find(choices, lower_case(as_text()), lower_case);
  if (found == choices.end())
    refuse(fmt::format("cannot be '{}'; {}", text, suggest(text, choices)));
  return found - choices.begin();
}

std::vector<double> Node::as_numbers(size_t fewest, size_t most) const {
  std::vector<double> numbers;
  if (type == Type::list && append_numbers(*this, numbers) && numbers.size() >= fewest &&
      numbers.size() <= most)
    return numbers;
  refuse(fewest == most ? fmt::format("must be a list of {} numbers", most)
                        : fmt::format("must be a list of {} to {} numbers", fewest, most));
}

Size Node::as_size() const {
  const std::vector<double> sides = as_numbers(2, 2);
  for (const double side : sides)
    if (side != std::floor(side) || side < 1 || side > max_image_side)
      refuse(fmt::format("must be [width, height], each from 1 to {}", max_image_side));
  return {static_cast<int>(sides[0]), static_cast<int>(sides[1])};
}

}  // namespace depthscope
