#include "core/parameter.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/click.h"
#include "core/error.h"
#include "core/text.h"
#include "core/toml_text.h"

namespace depthscope {
namespace {

using Numbers = std::vector<float>;
constexpr Range levels{0, 255};

Parameter make(std::string key, ParameterType type, Value initial, Range range, std::string help) {
  return {std::move(key), type, std::move(initial), range, range, {}, std::move(help)};
}

std::string list_of(std::span<const float> numbers) {
  std::string text;
  for (const float number : numbers) text += fmt::format("{}{}", text.empty() ? "" : ", ", number);
  return "[" + text + "]";
}

bool is_accepted(const Parameter& declared, const Value& value) {
  if (value.index() != declared.initial.index()) return false;
  const auto within = [&](float x) { return x >= declared.range.low && x <= declared.range.high; };
  const auto is_level = [&](float x) { return within(x) && x == std::floor(x); };
  const auto* numbers = std::get_if<Numbers>(&value);
  switch (declared.type) {
    case ParameterType::flag:
    case ParameterType::path: return true;
    case ParameterType::integer: return within(static_cast<float>(std::get<int>(value)));
    case ParameterType::real: return within(std::get<float>(value));
    case ParameterType::choice:
      return std::ranges::count(declared.choices, std::get<std::string>(value)) > 0;
    case ParameterType::reals:
      return numbers->size() == std::get<Numbers>(declared.initial).size() &&
             std::ranges::all_of(*numbers, within);
    case ParameterType::color:
      return numbers->size() == 3 && std::ranges::all_of(*numbers, is_level);
    case ParameterType::colors:
      return numbers->size() % 3 == 0 && numbers->size() <= 3 * max_colors &&
             std::ranges::all_of(*numbers, is_level);
    case ParameterType::clicks: return are_clicks(*numbers);
  }
  return false;
}

}  // namespace

Parameter&& Parameter::in(std::string unit_name) && {
  unit = std::move(unit_name);
  return std::move(*this);
}

Parameter&& Parameter::slides(float low, float high) && {
  slider = {low, high};
  return std::move(*this);
}

Parameter&& Parameter::of(std::vector<std::string> part_names) && {
  parts = std::move(part_names);
  return std::move(*this);
}

void Parameter::check(const Value& value) const {
  if (is_accepted(*this, value)) return;
  if (type == ParameterType::choice && std::holds_alternative<std::string>(value))
    fail("{} cannot be {}; {}", key, to_toml(value),
         suggest(std::get<std::string>(value), choices));
  fail("{} must be {}, not {}", key, accepted(), to_toml(value));
}

std::string Parameter::accepted() const {
  const std::string bounds = fmt::format("from {} to {}", range.low, range.high);
  switch (type) {
    case ParameterType::flag: return "true or false";
    case ParameterType::integer: return "a whole number " + bounds;
    case ParameterType::real: return "a number " + bounds;
    case ParameterType::choice: return list_choices(choices);
    case ParameterType::reals:
      return fmt::format("a list of {} numbers {}", std::get<Numbers>(initial).size(), bounds);
    case ParameterType::color: return "[R, G, B] in whole numbers " + bounds;
    case ParameterType::colors:
      return fmt::format("a list of up to {} [R, G, B] in whole numbers {}", max_colors, bounds);
    case ParameterType::path: return "a path in quotes";
    case ParameterType::clicks:
      return fmt::format(
          "a list of up to {} [column, row], [column, row, frame] or [x, y, z, R, G, B, frame]",
          max_clicks);
  }
  return {};
}

std::string Parameter::to_toml(const Value& value) const {
  if (const auto* text = std::get_if<std::string>(&value)) return toml_string(*text);
  if (const auto* flag = std::get_if<bool>(&value)) return fmt::format("{}", *flag);
  if (const auto* whole = std::get_if<int>(&value)) return fmt::format("{}", *whole);
  if (const auto* real = std::get_if<float>(&value)) return fmt::format("{}", *real);
  const std::span<const float> numbers = std::get<Numbers>(value);
  std::string text;
  if (type == ParameterType::clicks && are_clicks(numbers)) {
    for (const Click& click : clicks_in(numbers))
      text += (text.empty() ? "" : ", ") + list_of(written_numbers(click));
    return "[" + text + "]";
  }
  if (type != ParameterType::colors || numbers.size() % 3 != 0) return list_of(numbers);
  for (size_t i = 0; i < numbers.size(); i += 3)
    text += (i == 0 ? "" : ", ") + list_of(numbers.subspan(i, 3));
  return "[" + text + "]";
}

namespace parameter {

Parameter flag(std::string key, bool initial, std::string help) {
  return make(std::move(key), ParameterType::flag, initial, {}, std::move(help));
}

Parameter integer(std::string key, int initial, Range range, std::string help) {
  return make(std::move(key), ParameterType::integer, initial, range, std::move(help));
}

Parameter real(std::string key, float initial, Range range, std::string help) {
  return make(std::move(key), ParameterType::real, initial, range, std::move(help));
}

Parameter choice(std::string key, std::string initial, std::vector<std::string> choices,
                 std::string help) {
  Parameter made =
      make(std::move(key), ParameterType::choice, std::move(initial), {}, std::move(help));
  made.choices = std::move(choices);
  return made;
}

Parameter reals(std::string key, Numbers initial, Range range, std::string help) {
  return make(std::move(key), ParameterType::reals, std::move(initial), range, std::move(help));
}

Parameter color(std::string key, Numbers initial, std::string help) {
  return make(std::move(key), ParameterType::color, std::move(initial), levels, std::move(help));
}

Parameter colors(std::string key, std::string help) {
  return make(std::move(key), ParameterType::colors, Numbers{}, levels, std::move(help));
}

Parameter path(std::string key, std::string help) {
  return make(std::move(key), ParameterType::path, std::string{}, {}, std::move(help));
}

Parameter clicks(std::string key, std::string help) {
  return make(std::move(key), ParameterType::clicks, Numbers{}, {}, std::move(help));
}

}  // namespace parameter
}  // namespace depthscope
